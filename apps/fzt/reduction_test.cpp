// How small `minimize` gets on real targets, and what `explain` then says.

#include <fmt/core.h>

#include "fzt/reduce/toys/archive_internal.h"
#include "fzt/reduce/toys/binary_internal.h"
#include "running_test.h"

namespace fzt::test {
namespace {

class Reduction : public ::testing::Test {
 protected:
  /// Writes a set of the project's generated inputs.
  void generate(const std::string& set, const std::string& folder) {
    must_run({"python3", source_path("testdata/inputs.py"), set, folder, "--count=1", "--seed=5"});
  }
  Bytes minimized(const std::string& input, const std::string& binary, const std::string& jobs = "-j2") {
    fzt_json({"minimize", input, jobs, "-o", work / "min", "--", binary}, 0);
    return read_file(work / "min");
  }
  /// The last result's spans, each as its role and its bytes.
  Words explained(const std::string& binary) {
    const Bytes bytes = read_file(work / "min");
    const json report = fzt_json({"explain", work / "min", "--", binary}, 0);
    Words spans;
    for (const json& span : report["spans"]) {
      spans.push_back(span["role"].get<std::string>() + ' ' +
                      printable(bytes.substr(span["offset"], span["length"])));
    }
    return spans;
  }

  TempFolder work;
};

TEST_F(Reduction, ScatteredWords) {
  generate("minimize", work.path());
  const std::string binary = target("needle.c", Build::libfuzzer);
  EXPECT_EQ(minimized(work / "needle", binary), "OPENSEEKFLUSH");
  EXPECT_THAT(explained(binary), ElementsAre("fixed OPEN", "fixed SEEK", "fixed FLUSH"));

  const CommandResult passing = fzt({"explain", put(work / "fine", "OPEN"), "--", binary});
  EXPECT_EQ(passing.status, 1);
  EXPECT_THAT(passing.out, HasSubstr("does not fail"));
}

TEST_F(Reduction, NestedRecords) {
  generate("minimize", work.path());
  const std::string binary = target("chunks.c", Build::libfuzzer);
  EXPECT_EQ(minimized(work / "chunks-closed", binary).size(), 17U);
  EXPECT_EQ(minimized(work / "chunks-name", binary, "-j1"), minimized(work / "chunks-name", binary, "-j3"));
  EXPECT_THAT(explained(binary),
              ElementsAre("fixed CHNK", R"(length \x17\x00\x00\x00)", "fixed H", R"(length \x00\x00)",
                          "fixed N", R"(length \x11\x00)", "free 00000000000000000"));
  const std::string text = fzt({"explain", work / "min", "--", binary}).out;
  EXPECT_THAT(text, HasSubstr("length of 000e..001e"));
  EXPECT_THAT(text, HasSubstr("any bytes; needs 17 bytes"));
  EXPECT_THAT(text, HasSubstr("not proved"));
}

TEST_F(Reduction, Libxml2) {
  generate("minimize", work.path());
  const std::string binary = target("xml.c", Build::libfuzzer, {"-I/usr/include/libxml2", "-lxml2"});
  EXPECT_EQ(minimized(work / "xml", binary), R"(<list><ref to="000000000"/></list>)");
  EXPECT_THAT(explained(binary), ElementsAre("fixed <list>", "fixed <ref", "range  ", "fixed to=\"",
                                             "free 000000000", "fixed \"/>", "fixed </list>"));
}

TEST_F(Reduction, Libpng) {
  const auto chunk = [](const Bytes& type, const Bytes& body) {
    return toy::big(body.size(), 4) + type + body + toy::big(toy::crc(type + body), 4);
  };
  toy::Random random(1);
  Bytes image =
      "\x89PNG\r\n\x1a\n" + chunk("IHDR", toy::big(40, 4) + toy::big(30, 4) + toy::little(0x0208, 5));
  for (const Bytes key : {"Author", "Software", "Title", "Comment"}) {
    image += chunk("prVt", random.bytes(300));
    image += chunk("tEXt", key + '\0' + random.word(40, 60));
  }
  image += chunk("IDAT", random.bytes(2000)) + chunk("IEND", "");
  EXPECT_EQ(minimized(put(work / "image", image), target("png.c", Build::libfuzzer, {"-lpng"})).size(), 68U);
}

TEST_F(Reduction, Sqlite) {
  Bytes script = "CREATE TABLE parts (\n  id INTEGER PRIMARY KEY,\n  name TEXT NOT NULL\n);\n";
  for (int row = 0; row < 20; ++row)
    script += fmt::format("INSERT INTO parts VALUES ({0}, 'it''s {0}');\n", row);
  script +=
      "SELECT id, (SELECT upper(pad(name, 4096)) FROM parts) AS wide FROM parts WHERE id > 3 ORDER BY 1;\n";
  EXPECT_EQ(minimized(put(work / "script", script), target("sql.c", Build::libfuzzer, {"-lsqlite3"})),
            "SELECT pad(0,101)");
}

TEST_F(Reduction, GoArchive) {
  const std::string package = copy_go_package("gotarget", work);
  put(package + "/archive_test.go", R"(package gotarget
import ("archive/zip"; "bytes"; "encoding/xml"; "io/fs"; "testing")
func FuzzArchive(f *testing.F) {
  f.Fuzz(func(t *testing.T, data []byte) {
    archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
    if err != nil { return }
    sheet, err := fs.ReadFile(archive, "s")
    var rows struct { Row []string }
    if err == nil && xml.Unmarshal(sheet, &rows) == nil { for _, row := range rows.Row { _ = row[0] } }
  })
})");
  toy::Random random(1);
  const Bytes rows =
      toy::mixed_in(random, "<Row></Row>", 200, "\n", [&] { return "<Row>" + random.word() + "</Row>"; });
  const Bytes archive =
      toy::zip_of({{"picture", random.bytes(9000)}, {"s", "<sheet>" + rows + "</sheet>"}}, false);
  const json report = fzt_json({"minimize", put(work / "book", archive), "--fuzz=FuzzArchive"}, 0,
                               {.folder = package, .environment = with_go(debian_go())});
  // The three headers take 98 bytes, and the smallest sheet 13 before it is compressed.
  EXPECT_LE(report["size"], 98 + 2 + 13 + 2);
}

TEST_F(Reduction, GoArguments) {
  const std::string package = copy_go_package("gotarget", work);
  put(package + "/double_test.go",
      "package gotarget\nimport \"testing\"\nfunc FuzzDouble(f *testing.F) {\n"
      "f.Fuzz(func(t *testing.T, y int8, x float64) { if y*2 == 12 && x > 0.5 { t.Fatal() } })\n}\n");
  const std::string seeds = package + "/testdata/fuzz";
  generate("seeds", seeds);
  const CommandOptions options{.folder = package, .environment = with_go(debian_go())};
  const auto minimize_seed = [&](const std::string& name) -> std::string {
    return fzt_json({"minimize", seeds + '/' + name + '/' + names_in(seeds + '/' + name)[0]}, 0,
                    options)["output"];
  };
  EXPECT_EQ(read_file(minimize_seed("FuzzJSON")), encode_go_v1({Value::of_bytes(R"({"id":""})")}));
  EXPECT_THAT(fzt({"explain", minimize_seed("FuzzTyped")}, options).out,
              HasSubstr("arg 1 ([]byte) contains \"\\xca\\xfe\"\narg 2 (int) >= 1001\narg 3 (string): any\n"
                        "arg 4 (bool) == true\narg 5 (float64): any\narg 6 (byte): any\n"));

  const std::string entry = put(seeds + "/FuzzDouble/found", "go test fuzz v1\nint8(6)\nfloat64(3)\n");
  const json arguments = fzt_json({"explain", entry}, 0, options)["arguments"];
  EXPECT_EQ(arguments[0]["condition"], "== 6");
  EXPECT_EQ(arguments[1]["condition"], "> 0.5");
}

}  // namespace
}  // namespace fzt::test
