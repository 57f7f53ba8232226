/* Reads JSON and writes it again with RapidJSON, from Debian's rapidjson-dev. */
#include <rapidjson/document.h>
#include <rapidjson/writer.h>

extern "C" int parse(const unsigned char *data, size_t size) {
    rapidjson::Document document;
    if (document.Parse<rapidjson::kParseValidateEncodingFlag>((const char *)data, size).HasParseError()) return 0;
    rapidjson::StringBuffer text;
    rapidjson::Writer<rapidjson::StringBuffer> writer(text);
    return document.Accept(writer);
}
