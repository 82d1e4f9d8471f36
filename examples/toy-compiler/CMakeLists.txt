cmake_minimum_required(VERSION 3.25)
project(Toy LANGUAGES CXX)

find_package(Spiral REQUIRED)

add_executable(toyc toyc.cpp)
target_link_libraries(toyc PRIVATE Spiral::Embedding)
