#include "io/json.hpp"

#include "support/test.hpp"

namespace lope::test {
namespace {

struct Hinge {
    float limit = 1;
    std::int32_t count = 0;
    Number speed;

    static const FieldTable& fields() {
        static constexpr Field list[] = {
            LOPE_FIELD(Hinge, limit, .unit = "rad", .min = 0, .max = 90 * degree), LOPE_FIELD(Hinge, count),
            LOPE_FIELD(Hinge, speed, .unit = "m/s")};
        static constexpr auto table = make_table<Hinge>(list);
        return table;
    }
};

Result<Hinge> parse_hinge(std::string_view text) {
    const Result<JsonFile> file = JsonFile::parse(text, "a.json");
    if (!file) return file.errors();
    Hinge hinge;
    file->check_version(1);
    read_fields(file->root().required("hinge"), hinge);
    if (Errors errors = file->finish(); !errors.empty()) return errors;
    return hinge;
}

}  // namespace

TEST_CASE("JSON as people save it reads like clean JSON") {
    const Hinge hinge = must(parse_hinge(
        "\xEF\xBB\xBF// A door\r\n{\"hinge\": {\"limit_degrees\": 90, \"count\": 2.0, \"speed\": \"run\"}}"));
    CHECK(hinge.limit == within(pi / 2, 1e-6));
    CHECK(hinge.count == 2);
    CHECK(hinge.speed.data == "run");
}

TEST_CASE("bad JSON gives one line with the file, the place and the cause") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"{\n \"hinge\": 1,5}", R"(a.json: line 2, column 13: "1,5" has a decimal comma; write "1.5")"},
        {"{\r\r\"hinge\": [-0,05, 1]}", R"(a.json: line 3, column 15: "-0,05" has a decimal comma)"},
        {R"({"hinge": {"limit_degrees": "1,5"}})",
         R"(limit_degrees: "1,5" has a decimal comma; write "1.5", without)"},
        {R"({"hinge": {"speed": "1,5"}})", R"(hinge.speed: "1,5" has a decimal comma)"},
        {R"({"hinge": {"count": 1, }})", "line 1, column 24: a comma follows the last entry"},
        {"{\xE2\x80\x9Chinge\xE2\x80\x9D: {}}", "line 1, column 2: a string needs straight double quotes"},
        {"{\"hinge\":\xC2\xA0{}}", "line 1, column 10: this is a no-break space"},
        {"{\"caf\xE9\": 1}", "the text is not UTF-8"},
        {R"({"hinge": "takes\walk"})", "a backslash starts an escape"},
        {R"({"hinge": {}, "h\u0069nge": {}})", "a.json: hinge: this key appears twice"},
        {"{\"" + std::string(1025, 'k') + "\": 1}", "a.json: top level: a key has over 1024 bytes"},
        {R"({"hinge": [1, -2, NaN]})", R"(line 1, column 19: "NaN" is not a finite number)"},
        {R"({"hinge": {"speed": fast}})", R"("fast" is not a finite number, true, false, null or a string)"},
        {"", "a.json: line 1, column 1: unexpected end of input"},
        {"[]", "a.json: top level: expected an object, found array"},
        {"{}", "a.json: hinge: is missing"},
        {R"({"hinje": {}})", R"(a.json: hinje: unknown key "hinje"; did you mean "hinge"?)"},
        {R"({"hinge": {"limit": 3}})", R"(did you mean "limit_degrees"?)"},
        {R"({"hinge": {"limit_degrees": 91}})", "a.json: hinge.limit_degrees: 91 is above the most, 90"},
        {R"({"hinge": {"count": 1.5}})", "a.json: hinge.count: expected a whole number"},
        {R"({"hinge": {"count": 1, "count": 2}})", "a.json: hinge.count: this key appears twice"},
        {R"({"hinge": {"speed": 1e99}})", "a.json: hinge.speed: 1e+99 is too large"},
        {R"({"hinge": 3})", "a.json: hinge: expected an object, found number"},
        {std::string(R"({"hinge": {}})") + '\0' + "{}", "a.json: line 1, column 14: unexpected zero byte"},
        {R"({"hinge": {"count": "new"}, "latch": 1, "version": 2})", "a.json: version: 2 is newer"},
        {std::string(100000, '['), "nested over 64 deep"},
        {"\xFF\xFE{", "a.json: line 1: the text is UTF-16"},
    }));
    const std::string lines = refusal(parse_hinge(text));
    CHECK(contains(lines, message));
    CHECK_FALSE(contains(lines, "\n"));
}

TEST_CASE("a missing file is named") {
    CHECK(refusal(JsonFile::load("no/such.json")) == "no/such.json: cannot read: No such file or directory");
}

}  // namespace lope::test
