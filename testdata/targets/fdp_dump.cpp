// Reads an input in hex from each line of stdin, and prints what clang's FuzzedDataProvider makes of it.
#include <fuzzer/FuzzedDataProvider.h>

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <iostream>

template <class T>
void print(const char* type, T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  std::printf("%s=%" PRIx64 ";", type, bits);
}

void print(const char* type, const std::string& text) {
  std::printf("%s=", type);
  for (const unsigned char byte : text) std::printf("%02x", byte);
  std::printf(";");
}

int main() {
  for (std::string line; std::getline(std::cin, line); std::puts("")) {
    std::vector<uint8_t> input;
    for (size_t i = 0; i < line.size(); i += 2) input.push_back(std::stoi(line.substr(i, 2), nullptr, 16));
    FuzzedDataProvider provider(input.data(), input.size());
    print("int8", provider.ConsumeIntegral<int8_t>());
    print("string", provider.ConsumeRandomLengthString());
    print("bool", provider.ConsumeBool());
    print("float32", provider.ConsumeFloatingPoint<float>());
    print("uint16", provider.ConsumeIntegral<uint16_t>());
    print("[]byte", provider.ConsumeRandomLengthString());
    print("int32", provider.ConsumeIntegral<int32_t>());
    print("float64", provider.ConsumeFloatingPoint<double>());
    print("int64", provider.ConsumeIntegral<int64_t>());
    print("uint64", provider.ConsumeIntegral<uint64_t>());
    print("string", provider.ConsumeRemainingBytesAsString());
  }
}
