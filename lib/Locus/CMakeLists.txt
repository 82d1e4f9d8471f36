add_subdirectory(Language)
add_subdirectory(Modules)
add_subdirectory(Bridges)
add_subdirectory(Driver)
