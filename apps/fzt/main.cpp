#include "entry.h"

int main(int argc, char** argv) { return fzt::cli::run_program(argc, argv); }
