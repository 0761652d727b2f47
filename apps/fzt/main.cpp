#include "program.h"

int main(int argc, char** argv) {
  fzt::cli::Program program;
  return program.run(argc, argv);
}
