cmake_minimum_required(VERSION 3.20)
project(coop_search)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(service_msgs REQUIRED)

# The ROS wheels export an include folder that they do not ship, which CMake refuses.
foreach(target IN LISTS builtin_interfaces_TARGETS service_msgs_TARGETS)
  get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
  if(folders AND NOT EXISTS "${folders}" AND target MATCHES "generator_py$")
    set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
  endif()
endforeach()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES builtin_interfaces)

# The files of these two libraries clash if they are compiled as one.
set_target_properties(
  ${PROJECT_NAME}__rosidl_generator_c ${PROJECT_NAME}__rosidl_typesupport_introspection_cpp
  PROPERTIES UNITY_BUILD OFF)

# CMake refuses to export a folder inside the sources, which numpy's headers are if the venv is.
set(bindings ${PROJECT_NAME}__rosidl_generator_py)
get_target_property(folders ${bindings} INTERFACE_INCLUDE_DIRECTORIES)
if(folders)
  set_target_properties(${bindings} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${folders}>")
endif()

# ament_python_install_package would clash with the generated package of the same name.
set(package "${PYTHON_INSTALL_DIR}/${PROJECT_NAME}")
install(DIRECTORY coop_search/ DESTINATION "${package}" PATTERN "__pycache__" EXCLUDE)
install(DIRECTORY config rviz DESTINATION "${package}" PATTERN "__pycache__" EXCLUDE)
install(DIRECTORY msg/ DESTINATION "${package}/definitions" PATTERN "__pycache__" EXCLUDE)
install(DIRECTORY config launch rviz DESTINATION "share/${PROJECT_NAME}" PATTERN "__*" EXCLUDE)
install(PROGRAMS scripts/coop-search DESTINATION "lib/${PROJECT_NAME}")

ament_export_dependencies(rosidl_default_runtime)
ament_package()
