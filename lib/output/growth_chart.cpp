#include <fmt/core.h>

#include <algorithm>

#include "fzt/output/distill.h"

namespace fzt {
namespace {

std::string no_growth_reason(const Growth& growth) {
  return "No chart of coverage over time: " + growth.source + '.';
}

std::string milestones_of(const Growth& growth) {
  std::string text;
  for (const unsigned percent : kMilestonePercents)
    text += fmt::format("{}% by {}, ", percent, format_duration(growth.time_to(percent)));
  return text + "all by " + format_duration(growth.points.back().time);
}

}  // namespace

std::string render_chart(const Growth& growth, const Style& style) {
  if (growth.points.empty()) return no_growth_reason(growth) + '\n';
  constexpr std::size_t rows = 8;
  constexpr int columns = 60;
  constexpr const char* eighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto [span, total] = growth.points.back();
  std::string text = fmt::format("Covered {} against discovery time, from {}:\n", growth.unit, growth.source);
  for (std::size_t row = rows; row-- > 0;) {
    std::string bars;
    for (int column = 1; column <= columns; ++column) {
      const std::size_t height = growth.covered_at(span * column / columns) * rows * 8 / total;
      bars += eighths[std::min<std::size_t>(height - std::min(height, row * 8), 8)];
    }
    text += fmt::format("{:>8} │{}\n", row + 1 == rows ? std::to_string(total) : "",
                        style.paint(Colour::cyan, bars));
  }
  return text + fmt::format("{:>8} └{:─<{}}\n{:>10}{:>{}}\n{}.\n", 0, "", columns, 0, format_duration(span),
                            columns, milestones_of(growth));
}

std::string render_svg(const Growth& growth) {
  constexpr double left = 70;
  constexpr double top = 60;
  constexpr double width = 640;
  constexpr double height = 280;
  std::string svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 390" font-family="sans-serif" font-size="13">)"
      "\n<rect width=\"760\" height=\"390\" fill=\"white\"/>\n";
  const auto label = [&](double x, double y, std::string_view anchor, std::string_view words) {
    svg += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor, words);
  };
  const auto draw = [&](std::string_view path, std::string_view look) {
    svg += fmt::format("<path d=\"{}\" fill=\"none\" {}/>\n", path, look);
  };
  if (growth.points.empty()) {
    label(left, top, "start", no_growth_reason(growth));
    return svg + "</svg>\n";
  }
  const Duration span = std::max(growth.points.back().time, Duration(1));
  const std::size_t total = growth.points.back().covered;
  const auto x_of = [&](Duration time) {
    return left + width * static_cast<double>(time.count()) / static_cast<double>(span.count());
  };
  const auto y_of = [&](std::size_t covered) {
    return top + height * (1 - static_cast<double>(covered) / static_cast<double>(total));
  };

  label(left, 22, "start",
        fmt::format("Covered {} against discovery time, from {}", growth.unit, growth.source));
  label(left, 42, "start", milestones_of(growth));
  for (int quarter = 0; quarter <= 4; ++quarter) {
    draw(fmt::format("M{} {:.1f}h{}", left, y_of(total * quarter / 4), width), R"(stroke="#ddd")");
    label(left - 8, y_of(total * quarter / 4) + 4, "end", std::to_string(total * quarter / 4));
    label(x_of(span * quarter / 4), top + height + 20, "middle",
          quarter == 0 ? "0" : format_duration(span * quarter / 4));
  }
  double label_height = top + height;
  for (const unsigned percent : kMilestonePercents) {
    const double x = x_of(growth.time_to(percent));
    draw(fmt::format("M{:.1f} {}v{}", x, top, height), R"(stroke="#c2410c" stroke-dasharray="4 4")");
    label(x + 4, label_height -= 18, "start", fmt::format("{}%", percent));
  }
  std::string steps = fmt::format("M{} {}", left, top + height);
  for (const Growth::Point& point : growth.points)
    steps += fmt::format("H{:.1f}V{:.1f}", x_of(point.time), y_of(point.covered));
  draw(steps, R"(stroke="#1d4ed8" stroke-width="2")");
  return svg + "</svg>\n";
}

}  // namespace fzt
