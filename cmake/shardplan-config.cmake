# find_package(shardplan) gives the target shardplan::shardplan.
if(NOT TARGET shardplan::shardplan)
  include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/shardplan-targets.cmake")
endif()
