// LLVM's FuzzedDataProvider: sequences come from the front and scalars from the back. A sequence is a
// random-length string, or the remaining bytes when it is the last argument.
#include <limits>

#include "fzt/formats/layouts/layouts_internal.h"

namespace fzt {
namespace {

/// An integer is consumed as its distance from the type's minimum.
std::uint64_t fdp_bias(Type type) {
  return is_signed(type) ? std::uint64_t{1} << (8 * width_of(type) - 1) : 0;
}

/// ConsumeFloatingPoint: a bool picks the negative or the positive half, and an integer a point in it.
template <class Float, class Integer>
Float point_in_half(bool upper, std::uint64_t step) {
  constexpr Float span = std::numeric_limits<Float>::max();
  const Float fraction = static_cast<Float>(step) / static_cast<Float>(std::numeric_limits<Integer>::max());
  return (upper ? 0 : -span) + span * fraction;
}

double fdp_float(Type type, bool upper, std::uint64_t step) {
  return type == Type::float32 ? point_in_half<float, std::uint32_t>(upper, step)
                               : point_in_half<double, std::uint64_t>(upper, step);
}

/// The first point that is not below the value. Few floats are such a point, and pack refuses the others.
Bytes nearest_fdp_float(const Value& value) {
  const bool upper = value.as_float() >= 0;
  std::uint64_t low = 0;
  for (std::uint64_t high = Value::of_bits(value.type, ~low).bits; low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (fdp_float(value.type, upper, middle) < value.as_float()) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return store_uint(low, width_of(value.type), ByteOrder::little) + static_cast<char>(upper);
}

Bytes write_fdp(const Values& values) {
  Bytes front;
  Bytes back;
  for (const Value& value : values) {
    if (is_float(value.type)) {
      back.insert(0, nearest_fdp_float(value));
    } else if (!is_sequence(value.type)) {
      back.insert(0, store_uint(value.bits ^ fdp_bias(value.type), width_of(value.type), ByteOrder::little));
    } else if (&value == &values.back()) {
      front += value.data;
    } else {
      for (const char byte : value.data) front.append(byte == '\\' ? 2 : 1, byte);
      front += "\\ ";
    }
  }
  return front += back;
}

/// Two backslashes are one, and a backslash before any other byte ends the string.
Bytes take_random_length_string(ByteView& bytes) {
  Bytes text;
  for (;;) {
    text += take_front(bytes, bytes.find('\\'));
    const ByteView escape = take_front(bytes, 2);
    if (escape != "\\\\" && escape != "\\") return text;
    text += '\\';
  }
}

Values read_fdp(ByteView bytes, const Types& types) {
  const auto take_number = [&](std::size_t size) {
    return load_uint(take_back(bytes, size), ByteOrder::little);
  };
  Values values;
  for (const Type type : types) {
    if (is_float(type)) {
      const bool upper = (take_number(1) & 1) != 0;
      values.push_back(Value::of_float(type, fdp_float(type, upper, take_number(width_of(type)))));
    } else if (!is_sequence(type)) {
      values.push_back(Value::of_bits(type, take_number(width_of(type)) ^ fdp_bias(type)));
    } else {
      values.push_back(
          {type, 0, values.size() + 1 == types.size() ? Bytes(bytes) : take_random_length_string(bytes)});
    }
  }
  return values;
}

}  // namespace

Layout fdp_layout() { return {"fdp", write_fdp, read_fdp}; }

}  // namespace fzt
