#include <fzt/formats/formats.h>

#include <iostream>

/// Prints the argument types of each input in the corpus folders that are named.
int main(int argc, char** argv) {
  for (const fzt::Input& input : fzt::list_inputs({argv + 1, argv + argc}).inputs) {
    const fzt::Entry entry = fzt::decode_entry(input, fzt::read_input(input));
    std::cout << input.path << ": " << fzt::format_types(fzt::types_of(entry.values)) << '\n';
  }
}
