#pragma once

#include <algorithm>
#include <set>

#include "fzt/base/text.h"
#include "fzt/reduce/toys/toy_internal.h"

namespace fzt::toy {

inline constexpr ByteView kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
inline constexpr ByteView kDigits = "0123456789";

/// A cursor for text, which skips white space. A parser sets `hit` at its planted bug.
struct Scanner : Cursor {
  bool hit = false;

  void spaces() { take_any(" \n\t"); }
  bool accept(ByteView mark) { return spaces(), skip(mark); }
  void need(ByteView mark) { require(accept(mark)); }
  ByteView name() { return spaces(), take_any(kLetters); }
  ByteView some_name() {
    const ByteView found = name();
    require(!found.empty());
    return found;
  }
  bool keyword(ByteView word) {
    Scanner ahead = *this;
    return ahead.name() == word && accept(word);
  }
  bool number() { return spaces(), !take_any(kDigits).empty(); }
  /// What follows an opening quote.
  ByteView quoted() {
    const ByteView text = take(rest.find('"'));
    expect("\"");
    return text;
  }
};

/// `count` pieces with `culprit` somewhere among them.
inline Bytes mixed_in(Random& random, const Bytes& culprit, std::size_t count, const Bytes& separator,
                      const std::function<Bytes()>& piece) {
  const std::size_t place = random.between(0, count);
  Bytes all;
  for (std::size_t i = 0; i <= count; ++i) {
    all.append(i > 0 ? separator : "").append(i == place && !culprit.empty() ? culprit : piece());
  }
  return all;
}

inline Toy parsed_toy(const std::string& name, std::function<Bytes(Random&)> generate,
                      const std::function<void(Scanner&)>& parse, ByteView smallest) {
  const auto fails = [=](ByteView input) {
    Scanner in{{input}};
    parse(in);
    in.spaces();
    return in.hit && in.done();
  };
  return {name, std::move(generate), fails, fails(smallest) ? smallest.size() : 0};
}

/// The bug: "tags" holds an array of two or more. Returns the size of an array.
inline std::size_t parse_json(Scanner& in) {
  std::size_t size = 0;
  if (in.accept("[")) {
    for (; in.ok && !in.accept("]"); ++size) {
      if (size > 0) in.need(",");
      parse_json(in);
    }
  } else if (in.accept("{")) {
    for (bool first = true; in.ok && !in.accept("}"); first = false) {
      if (!first) in.need(",");
      in.need("\"");
      const ByteView key = in.quoted();
      in.need(":");
      if (parse_json(in) >= 2 && key == "tags") in.hit = true;
    }
  } else if (in.accept("\"")) {
    in.quoted();
  } else {
    in.require(in.number() || in.accept("true") || in.accept("null"));
  }
  return size;
}

inline Bytes json_value(Random& random, int depth, const Bytes& culprit = {}) {
  if (depth == 0) {
    if (!culprit.empty()) return culprit;
    return random.between(0, 2) == 0 ? "true" : '"' + random.word() + '"';
  }
  const bool object = random.between(0, 2) > 0;
  const auto member = [&](const Bytes& value) {
    return object ? '"' + random.word() + "\": " + value : value;
  };
  const Bytes inner = culprit.empty() ? "" : member(json_value(random, depth - 1, culprit));
  const Bytes members =
      mixed_in(random, inner, 3, ",\n  ", [&] { return member(json_value(random, depth - 1)); });
  return object ? "{\n" + members + "\n}" : "[" + members + "]";
}

/// The bug: a <cell> with a span of three bytes or more, somewhere in a <row>.
inline void parse_element(Scanner& in, bool in_row = false) {
  in.need("<");
  const ByteView name = in.some_name();
  while (in.ok && in.skip(" ")) {
    const ByteView key = in.some_name();
    in.need("=\"");
    if (in.quoted().size() >= 3 && key == "span" && name == "cell" && in_row) in.hit = true;
  }
  if (in.skip("/>")) return;
  in.expect(">");
  for (in.take(in.rest.find('<')); in.ok && !in.skip("</"); in.take(in.rest.find('<'))) {
    parse_element(in, in_row || name == "row");
  }
  in.expect(Bytes(name) + ">");
}

inline Bytes element(Random& random, int depth, const Bytes& culprit = {}, Bytes name = {}) {
  if (depth == 0) return culprit.empty() ? random.word(5, 20) : culprit;
  if (name.empty()) name = random.word();
  const Bytes inner = culprit.empty() ? "" : element(random, depth - 1, culprit);
  const Bytes content = mixed_in(random, inner, 2, "\n", [&] { return element(random, depth - 1); });
  return "<" + name + " k=\"" + random.word() + "\">" + content + "</" + name + ">";
}

/// The bug: (div X 0) somewhere in a (let ...).
inline ByteView parse_list(Scanner& in, bool in_let = false) {
  if (!in.accept("(")) {
    const ByteView atom = in.take_any(Bytes(kLetters).append(kDigits));
    in.require(!atom.empty());
    return atom;
  }
  std::vector<ByteView> items;
  while (in.ok && !in.accept(")"))
    items.push_back(parse_list(in, in_let || (!items.empty() && items[0] == "let")));
  if (in_let && items.size() == 3 && items[0] == "div" && items[2] == "0") in.hit = true;
  return {};
}

inline Bytes list(Random& random, int depth, const Bytes& culprit = {}, const Bytes& head = {}) {
  if (depth == 0) return culprit.empty() ? random.word() : culprit;
  const Bytes inner = culprit.empty() ? "" : list(random, depth - 1, culprit);
  const Bytes items = mixed_in(random, inner, 2, " ", [&] { return list(random, depth - 1); });
  return "(" + (head.empty() ? random.word() : head) + " " + items + ")";
}

/// A small language whose names must be declared. The bug: a variable divided, inside a loop.
struct Program {
  Scanner& in;
  std::set<ByteView> declared{};
  int loops = 0;

  /// Returns whether it is a bare variable.
  bool operand() {
    if (in.number()) return false;
    if (in.accept("(")) return expression(), in.need(")"), false;
    in.require(declared.contains(in.some_name()));
    return true;
  }
  void expression() {
    for (bool variable = operand(); in.ok; variable = operand()) {
      const bool divides = in.accept("/");
      if (!divides && !in.accept("+") && !in.accept("*") && !in.accept("<")) break;
      in.hit |= divides && variable && loops > 0;
    }
  }
  void statement() {
    if (in.accept("{")) {
      while (in.ok && !in.accept("}")) statement();
    } else if (const bool loop = in.keyword("while"); loop || in.keyword("if")) {
      in.need("("), expression(), in.need(")");
      loops += loop ? 1 : 0;
      if (in.ok) statement();
      loops -= loop ? 1 : 0;
    } else {
      const bool declares = in.keyword("var");
      const ByteView name = in.some_name();
      if (declares) declared.insert(name);
      in.require(declared.contains(name));
      if (in.accept("=")) expression();
      in.need(";");
    }
  }
};

inline Bytes program(Random& random) {
  std::vector<Bytes> names(6);
  Bytes text;
  for (Bytes& name : names) text += "var " + (name = random.word()) + " = 42;\n";
  const auto name = [&] { return names[random.between(0, names.size() - 1)]; };
  const auto sum = [&] { return mixed_in(random, "(17 * " + name() + ")", 2, " + ", name); };
  const auto assign = [&](const Bytes& value) { return name() + " = " + value + ";"; };
  const auto block = [&](const Bytes& keyword, const Bytes& inner) {
    const Bytes body = mixed_in(random, inner, 4, "\n  ", [&] { return assign(sum()); });
    return keyword + " (" + sum() + " < 100) {\n  " + body + "\n}";
  };
  const Bytes division = "(" + name() + " / 12)";
  const Bytes culprit = block("if", block("while", block("if", assign(sum() + " * " + division))));
  return text + mixed_in(random, culprit, 8, "\n", [&] { return block("while", ""); });
}

/// Rows must fit their table. The bug: a query with ORDER BY on a table that has rows.
inline void parse_queries(Scanner& in) {
  std::size_t columns = 0;
  std::size_t rows = 0;
  ByteView table;
  const auto items = [&] {
    std::size_t count = 0;
    do {
      in.require(in.number() || !in.name().empty());
      ++count;
    } while (in.accept(","));
    return count;
  };
  while (in.spaces(), in.more()) {
    if (in.keyword("CREATE")) {
      table = in.some_name(), in.need("("), columns = items(), in.need(")");
    } else if (in.keyword("INSERT")) {
      in.require(in.some_name() == table), in.need("("), in.require(items() == columns), in.need(")");
      ++rows;
    } else {
      in.require(in.keyword("SELECT")), items(), in.require(in.keyword("FROM") && in.some_name() == table);
      if (in.keyword("WHERE")) {
        do items(), in.need("="), items();
        while (in.keyword("AND"));
      }
      if (in.keyword("ORDER")) in.require(in.keyword("BY")), items(), in.hit |= rows > 0;
      if (in.keyword("LIMIT")) in.require(in.number());
    }
    in.need(";");
  }
}

inline Bytes queries(Random& random) {
  const Bytes table = random.word();
  const auto words = [&] { return mixed_in(random, "", 4, ", ", [&] { return random.word(); }); };
  const auto insert = [&] { return "INSERT " + table + " (" + words() + ");\n"; };
  const auto select = [&] {
    return "SELECT " + words() + "\n  FROM " + table + " WHERE size = 10 AND kind = big";
  };
  Bytes text = "CREATE " + table + " (" + words() + ");\n";
  text += mixed_in(random, "", 20, "", insert);
  const Bytes culprit = select() + " ORDER BY size, kind LIMIT 5;\n";
  return text + mixed_in(random, culprit, 10, "", [&] { return select() + ";\n"; });
}

/// The bug: a port over 65535 in the section "net".
inline void parse_settings(Scanner& in) {
  for (ByteView section; in.spaces(), in.more();) {
    if (in.accept("[")) {
      section = in.some_name(), in.need("]");
    } else if (in.some_name() == "port") {
      in.need("="), in.spaces(), in.hit |= in.decimal() > 65535 && section == "net";
    } else {
      in.need("="), in.some_name();
    }
    in.require(in.rest.empty() || in.skip("\n"));
  }
}

inline Bytes settings(Random& random) {
  const auto section = [&](const Bytes& name, const Bytes& culprit) {
    return "[" + name + "]\n" + mixed_in(random, culprit, 8, "\n", [&] { return random.word() + " = on"; }) +
           "\n";
  };
  return mixed_in(random, section("net", "port = 80808080"), 10, "\n",
                  [&] { return section(random.word(), ""); });
}

/// Rows must be as long as the first. The bug: a negative "price".
inline Toy table_toy() {
  const auto generate = [](Random& random) {
    const auto row = [&](const Bytes& price) {
      return "first," + random.word() + ",17," + price + ",x y,last";
    };
    const Bytes header = row("price");
    return header + "\n" + mixed_in(random, row("-250"), 60, "\n", [&] { return row("10"); });
  };
  const auto fails = [](ByteView input) {
    const std::vector<ByteView> lines = split(input, '\n');
    const std::vector<ByteView> header = split(lines[0], ',');
    const std::size_t price = std::ranges::find(header, "price") - header.begin();
    bool negative = false;
    for (const ByteView line : lines) {
      const std::vector<ByteView> cells = split(line, ',');
      if (cells.size() != header.size() || price == header.size()) return false;
      negative |= cells[price].starts_with('-');
    }
    return negative;
  };
  return {"table", generate, fails, 7};
}

inline std::vector<Toy> text_toys() {
  return {
      parsed_toy(
          "json",
          [](Random& random) { return json_value(random, 4, R"({"n": 1, "tags": ["one", [2], null]})"); },
          parse_json, R"({"tags":[0,0]})"),
      parsed_toy(
          "markup",
          [](Random& random) {
            return element(random, 4,
                           element(random, 2, R"(<cell k="v" span="seventeen">text</cell>)", "row"));
          },
          [](Scanner& in) { parse_element(in); }, R"(<row><cell span="123"/></row>)"),
      parsed_toy(
          "lists",
          [](Random& random) { return list(random, 4, list(random, 3, "(div (neg width) 0)", "let")); },
          [](Scanner& in) { parse_list(in); }, "(let(div 0 0))"),
      parsed_toy(
          "program", program,
          [](Scanner& in) {
            for (Program parser{in}; in.spaces(), in.more();) parser.statement();
          },
          "var a;while(0)a=a/0;"),
      parsed_toy("queries", queries, parse_queries, "CREATE a(0);INSERT a(0);SELECT0FROM a ORDER BY0;"),
      parsed_toy("settings", settings, parse_settings, "[net]\nport=65536"),
      table_toy(),
  };
}

}  // namespace fzt::toy
