# Restricts llama-cpp-python's build to what the workbench loads: libllama and the ggml libraries.
# Use it as CMAKE_ARGS="-DCMAKE_PROJECT_INCLUDE=/absolute/path/llama.cmake".
#
# That build forces LLAMA_BUILD_COMMON on in CMake's cache, so -D cannot turn it off. A normal variable hides the cache entry.
set(LLAMA_BUILD_COMMON OFF)
set(LLAVA_BUILD OFF)
