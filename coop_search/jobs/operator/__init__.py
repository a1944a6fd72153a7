"""The operator's side of any job: giving orders, and watching the team."""
