package dev.pipeline.engine.yaml;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Small changes to YAML text, each of which gives a new text. None of them loses a comment. */
record Splicer(String text) {
    private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    String replace(Span value, String with) {
        return splice(value.start(), value.end(), value.isBlank() ? " " + with : with);
    }

    /** A literal block in the place of a value. One that was a block keeps its depth, and any keeps the comment on its line. */
    String literal(Span value, int column, String lines) {
        boolean isBlock = !value.isBlank() && "|>".indexOf(text.charAt(value.start())) >= 0;
        String beside = isBlock
                ? text.substring(value.start(), lineEnd(value.start())).replaceFirst("^\\S+", "")
                : text.substring(value.end(), lineEnd(value.end()));
        int depth = text.substring(value.start(), isBlock ? value.end() : value.start())
                .lines()
                .skip(1)
                .filter(line -> !line.isBlank())
                .findFirst()
                .map(line -> line.length() - line.stripLeading().length())
                .orElse(column);
        String body = lines.lines()
                .map(line -> newline() + (line.isEmpty() ? "" : " ".repeat(depth) + line))
                .collect(Collectors.joining());
        return splice(
                value.start(),
                lineEnd(value.end()),
                (value.isBlank() ? " |" : "|") + (lines.endsWith("\n") ? "" : "-") + beside + body);
    }

    /** Those from an offset to a value's end, which lie between its scalars. */
    List<String> commentsIn(Span value, int from) {
        List<String> comments = new ArrayList<>();
        int at = from;
        for (Span scalar : value.scalars().toList()) {
            addComments(at, scalar.start(), comments);
            at = scalar.end();
        }
        addComments(at, value.end(), comments);
        return comments;
    }

    private void addComments(int from, int to, List<String> comments) {
        text.substring(from, Math.max(from, to))
                .lines()
                .filter(line -> line.contains("#"))
                .forEach(line -> comments.add(line.substring(line.indexOf('#'))));
    }

    String appendLine(String line) {
        boolean endsLine = lineStart(text.length()) == text.length();
        return text + (endsLine ? "" : newline()) + line + newline();
    }

    /** Adds a line below the one that holds an offset, and below the comments that are indented as part of it. */
    String lineAfter(int offset, int column, String line) {
        int end = lineEnd(offset);
        while (end < text.length()) {
            int next = end + (text.startsWith("\r\n", end) ? 2 : 1);
            if (text.substring(next, lineEnd(next)).matches(" {" + (column + 1) + ",}#.*")) {
                end = lineEnd(next);
            } else {
                break;
            }
        }
        return splice(end, end, newline() + " ".repeat(column) + line);
    }

    String addPair(Span mapping, String pair) {
        return mapping.form() == Span.Form.FLOW
                ? addToFlow(mapping, 2, pair)
                : lineAfter(mapping.end(), column(mapping.children().get(0).start()), pair);
    }

    String addItem(Span list, String item) {
        return list.form() == Span.Form.FLOW
                ? addToFlow(list, 1, item)
                : lineAfter(list.end(), column(dashOf(list, 0)), "- " + item);
    }

    String removePair(Span mapping, int key) {
        return remove(mapping, key, key + 1, mapping.children().get(key).start());
    }

    String removeItem(Span list, int item) {
        int start = list.form() == Span.Form.FLOW ? list.children().get(item).start() : dashOf(list, item);
        return remove(list, item, item, start);
    }

    /** Takes the line with it if nothing else is there. */
    String cut(int start, int end) {
        String before = text.substring(lineStart(start), start);
        String after = text.substring(end, lineEnd(end));
        if (!after.isBlank()) {
            return splice(start, end + after.length() - after.stripLeading().length(), "");
        }
        if (!before.isBlank()) {
            return splice(lineStart(start) + before.stripTrailing().length(), lineEnd(end), "");
        }
        int next = lineEnd(end) + (text.startsWith("\r\n", lineEnd(end)) ? 2 : 1);
        return splice(lineStart(start), Math.min(next, text.length()), "");
    }

    boolean isOnOneLine(Span value) {
        return value.end() <= lineEnd(value.start());
    }

    int column(int offset) {
        return offset - lineStart(offset);
    }

    /** @param width the children that make one member */
    private String addToFlow(Span collection, int width, String member) {
        int closer = collection.end() - 1;
        if (collection.children().isEmpty()) {
            return splice(closer, closer, member);
        }
        int start =
                collection.children().get(collection.children().size() - width).start();
        int end = collection.last().end();
        if (closer < lineEnd(end) || !text.substring(lineStart(start), start).isBlank()) {
            return splice(end, end, ", " + member);
        }
        String longer = lineAfter(end, column(start), member);
        return find(',', end, closer) >= 0 ? longer : new Splicer(longer).splice(end, end, ",");
    }

    /** Removes the children from first to last, which begin at an offset, and in brackets one comma too. */
    private String remove(Span collection, int first, int last, int start) {
        int end = collection.children().get(last).end();
        int after = -1;
        int before = -1;
        if (collection.form() == Span.Form.FLOW) {
            boolean isLast = last == collection.children().size() - 1;
            after = find(
                    ',',
                    end,
                    isLast
                            ? collection.end()
                            : collection.children().get(last + 1).start());
            before = first == 0
                    ? -1
                    : find(',', collection.children().get(first - 1).end(), start);
        }
        Splicer rest = after >= 0 ? new Splicer(splice(after, after + 1, "")) : this;
        if (after < 0 && before >= 0 && text.substring(before + 1, start).isBlank()) {
            return splice(before, end, "");
        }
        return rest.cut(start, end);
    }

    private int dashOf(Span list, int item) {
        int from = item == 0 ? list.start() : list.children().get(item - 1).end();
        return Math.max(from, find('-', from, list.children().get(item).start()));
    }

    /** Between values, where a # always starts a comment. */
    private int find(char wanted, int from, int to) {
        for (int at = from; at < to; at = text.charAt(at) == '#' ? lineEnd(at) : at + 1) {
            if (text.charAt(at) == wanted) {
                return at;
            }
        }
        return -1;
    }

    private int lineStart(int offset) {
        int at = offset;
        while (at > 0 && !isBreak(at - 1) && text.charAt(at - 1) != BYTE_ORDER_MARK) {
            at--;
        }
        return at;
    }

    private int lineEnd(int offset) {
        int at = offset;
        while (at < text.length() && !isBreak(at)) {
            at++;
        }
        return at;
    }

    private boolean isBreak(int at) {
        return text.charAt(at) == '\n' || text.charAt(at) == '\r';
    }

    private String newline() {
        Matcher first = LINE_BREAK.matcher(text);
        return first.find() ? first.group() : "\n";
    }

    private String splice(int start, int end, String with) {
        return text.substring(0, start) + with + text.substring(end);
    }
}
