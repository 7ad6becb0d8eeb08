#include "clients/formats/reading/json_line.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

namespace {

constexpr size_t DEEPEST = 16;

struct members : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, members> {
    const rapidjson::InsituStringStream &stream;
    GString *path;
    rf_member_taker *take;
    void *data;
    size_t starts[DEEPEST] = {}; // where each open object's keys start in the path
    size_t objects = 0;          // that are open, outside any list
    size_t listed = 0;           // the open lists, and the objects within them
    const char *fault = "";

    members(const rapidjson::InsituStringStream &from, GString *scratch, rf_member_taker *taker,
            void *context)
        : stream(from), path(scratch), take(taker), data(context) {
    }

    bool fail(const char *cause) {
        fault = cause;
        return false;
    }
    bool give(const char *value, size_t length, rf_json_kind kind) {
        rf_json_member member = {path->str, path->len, value, length, kind};
        return listed || (objects ? take(data, &member) : fail("An object starts with {."));
    }
    bool enter() {
        return objects + ++listed <= DEEPEST || fail("It nests too deep.");
    }

    bool Null() {
        return give(nullptr, 0, RF_JSON_NULL);
    }
    bool Bool(bool value) {
        size_t length = value ? 4 : 5;
        return give(stream.src_ - length, length, RF_JSON_BARE);
    }
    bool RawNumber(const char *text, rapidjson::SizeType length, bool) {
        return give(text, length, *text == 'N' ? RF_JSON_NULL : RF_JSON_BARE);
    }
    bool String(const char *text, rapidjson::SizeType length, bool) {
        return give(text, length, RF_JSON_STRING);
    }
    bool Key(const char *text, rapidjson::SizeType length, bool) {
        if (!listed)
            g_string_append_len(g_string_truncate(path, starts[objects - 1]), text, length);
        return true;
    }
    bool StartObject() {
        if (listed || objects == DEEPEST)
            return enter();
        starts[objects] = objects ? g_string_append_c(path, '.')->len : 0;
        objects++;
        return true;
    }
    bool EndObject(rapidjson::SizeType) {
        --(listed ? listed : objects);
        return true;
    }
    bool StartArray() {
        return give(nullptr, 0, RF_JSON_LIST) && enter();
    }
    bool EndArray(rapidjson::SizeType) {
        listed--;
        return true;
    }
};

} // namespace

const char *rf_json_line_walk(char *line, size_t length, GString *path, rf_member_taker *take,
                              void *data, size_t *place) {
    using namespace rapidjson;
    line[length] = '\0';
    InsituStringStream stream(line);
    members handler(stream, path, take, data);
    ParseResult result =
        Reader().Parse<kParseInsituFlag | kParseNumbersAsStringsFlag | kParseNanAndInfFlag>(
            stream, handler);
    *place = result ? stream.Tell() : result.Offset();
    if (result)
        return *place == length ? nullptr : "It holds a NUL byte.";
    return result.Code() == kParseErrorTermination ? handler.fault
                                                   : GetParseError_En(result.Code());
}
