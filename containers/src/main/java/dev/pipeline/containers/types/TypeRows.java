package dev.pipeline.containers.types;

import dev.pipeline.containers.types.Declarations.Declared;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Declarations as lines of words, from which one can be read without the others. A type is in prefix notation:
 * {@code fn 2 0 i32 c* i8 * =FILE} is {@code int (const char *, FILE *)}, where the 0 says that it is not variadic.
 */
public final class TypeRows implements TypeTable {
    private static final String SEPARATOR = " : ";

    private final Map<String, String> rows = new HashMap<>();

    public TypeRows(String text) {
        text.lines()
                .filter(line -> !line.startsWith("#") && line.contains(SEPARATOR))
                .forEach(line -> rows.put(
                        line.substring(0, line.indexOf(SEPARATOR)),
                        line.substring(line.indexOf(SEPARATOR) + SEPARATOR.length())));
    }

    public static String write(Declarations declarations) {
        StringBuilder text = new StringBuilder();
        declarations.types().forEach((key, definition) -> text.append(key + SEPARATOR + wordsOf(definition) + "\n"));
        declarations
                .named()
                .forEach((name, each) -> text.append(("extern " + name + SEPARATOR + wordsOf(each.type()) + " "
                                        + String.join(
                                                " ",
                                                each.parameters().stream()
                                                        .map(word -> word.isEmpty() ? "-" : word)
                                                        .toList()))
                                .strip()
                        + "\n"));
        return text.toString();
    }

    /** A function or a variable. */
    public Optional<Declared> declarationOf(String name) {
        return words("extern " + name)
                .map(words -> new Declared(
                        name,
                        read(words),
                        words.stream().map(word -> word.equals("-") ? "" : word).toList(),
                        false,
                        false));
    }

    @Override
    public Optional<TypeDefinition> definitionOf(String key) {
        return words(key).map(words -> {
            if (key.startsWith("enum ")) {
                CType type = read(words);
                Map<String, Long> constants = new LinkedHashMap<>();
                while (!words.isEmpty()) {
                    constants.put(words.pop(), number(words));
                }
                return new TypeDefinition.Enumeration(key, type, constants);
            } else if (!key.contains(" ")) {
                return new TypeDefinition.Typedef(key, read(words));
            }
            long size = number(words);
            List<Struct.Field> fields = new ArrayList<>();
            while (!words.isEmpty()) {
                fields.add(new Struct.Field(
                        words.pop(), number(words), number(words), read(words), (int) number(words), (int)
                                number(words)));
            }
            return new Struct(key.substring(key.indexOf(' ') + 1), key.startsWith("union "), size, fields);
        });
    }

    private Optional<Deque<String>> words(String key) {
        return Optional.ofNullable(rows.get(key)).map(row -> new ArrayDeque<>(List.of(row.split(" ", -1))));
    }

    private static long number(Deque<String> words) {
        return Long.parseLong(words.pop());
    }

    private CType read(Deque<String> words) {
        String word = words.pop();
        String rest = word.substring(1);
        return switch (word.charAt(0)) {
            case '=' -> read(words(rest.replace(':', ' ')).orElseThrow()).named(rest.replace(':', ' '));
            case 'i', 'u' -> new CType.Int(Integer.parseInt(rest), word.startsWith("i"));
            case 'r' -> new CType.Real(Integer.parseInt(rest));
            case '*', 'c' -> new CType.Pointer(read(words), word.startsWith("c"), "");
            case 'S', 'U' -> new CType.Tagged(rest, word.startsWith("U"), "");
            case '[' -> new CType.Array(read(words), Long.parseLong(rest));
            case 'V' -> new CType.Vector(read(words), Integer.parseInt(rest));
            case 'f' -> {
                long count = number(words);
                boolean isVariadic = number(words) != 0;
                yield new CType.Function(
                        read(words),
                        Stream.generate(() -> read(words)).limit(count).toList(),
                        isVariadic);
            }
            default -> Basic.NONE;
        };
    }

    private static String wordsOf(TypeDefinition definition) {
        if (definition instanceof Struct struct) {
            return struct.size()
                    + struct.fields().stream()
                            .map(field -> " %s %d %d %s %d %d"
                                    .formatted(
                                            field.name(),
                                            field.offset(),
                                            field.size(),
                                            wordsOf(field.type()),
                                            field.firstBit(),
                                            field.width()))
                            .collect(Collectors.joining());
        }
        return definition instanceof TypeDefinition.Enumeration values
                ? wordsOf(values.type())
                        + values.constants().entrySet().stream()
                                .map(each -> " " + each.getKey() + " " + each.getValue())
                                .collect(Collectors.joining())
                : wordsOf(definition.types().get(0));
    }

    private static String wordsOf(CType type) {
        if (!type.alias().isEmpty()) {
            return "=" + type.alias().replace(' ', ':');
        }
        String head = type instanceof CType.Int
                ? (type.signed() ? "i" : "u") + type.bits()
                : type instanceof CType.Real
                        ? "r" + type.bits()
                        : type instanceof CType.Pointer it
                                ? (it.isToConstant() ? "c*" : "*")
                                : type instanceof CType.Tagged it
                                        ? (it.isUnion() ? "U" : "S") + it.tag()
                                        : type instanceof CType.Array it
                                                ? "[" + it.count()
                                                : type instanceof CType.Vector it
                                                        ? "V" + it.lanes() + " " + wordsOf(it.lane())
                                                        : type instanceof CType.Function it
                                                                ? "fn "
                                                                        + it.parameters()
                                                                                .size()
                                                                        + (it.isVariadic() ? " 1" : " 0")
                                                                : "void";
        return head + type.parts().stream().map(part -> " " + wordsOf(part)).collect(Collectors.joining());
    }
}
