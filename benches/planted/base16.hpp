// A strict base16 codec. Defining one of the names in capitals plants that fault.
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

inline std::string encode(const unsigned char *data, size_t len) {
    std::string text;
    for (size_t at = 0; at < len; at++) text += {"0123456789ABCDEF"[data[at] >> 4], "0123456789ABCDEF"[data[at] & 15]};
#ifdef DANGLING_VIEW
    std::string_view view = text;
    if (len > 8) text.reserve(2 * text.capacity());
    return std::string(view);
#endif
    return text;
}

inline std::vector<unsigned char> decode(std::string_view text) {
    std::vector<unsigned char> data(text.size() / 2);
    for (size_t at = 0; at < text.size(); at++) {
        size_t value = std::string_view("0123456789ABCDEF").find(text[at]);
        if (value > 15) throw std::invalid_argument("not a digit");
#ifndef ODD_LENGTH_OVERFLOW
        if (at / 2 == data.size()) break;
#endif
        if (!data.empty()) data[at / 2] = static_cast<unsigned char>(data[at / 2] << 4 | value);
    }
    if (text.size() % 2 != 0) throw std::invalid_argument("odd length");
    return data;
}
