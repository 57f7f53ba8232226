package dev.pipeline.containers.types;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The rules for naming types, which headers and debug information share so that both give one type one name. */
public final class TypeNames {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    /** The words of C, and those of ours that a program's types and fields may not take. */
    private static final Pattern RESERVED = Pattern.compile(
            "alignas|alignof|asm|auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|false|float|for|goto|if|inline|int|linux|long|register|restrict"
                    + "|return|short|signed|sizeof|static|struct|switch|true|typedef|typeof|union|unix|unsigned|void|volatile|while|_Bool|_Float\\d+x?|__builtin_.*|__u?int128_t"
                    + "|code|errno|va_list|NULL|BOOL|IMAGE|PACKED|NORETURN|UNSEEN|STOP|STOP_[A-Z_]+|(v\\d+)?[uif]\\d+|(V\\d+)?[UIF]\\d+|csv_.*");

    private TypeNames() {}

    public static boolean isIdentifier(String name) {
        return IDENTIFIER.matcher(name).matches();
    }

    public static boolean isFree(String name) {
        return isIdentifier(name) && !RESERVED.matcher(name).matches();
    }

    /** Any text from a program as a name that means nothing else in C. */
    public static String plain(String name) {
        String identifier = name.replaceAll("[^A-Za-z0-9_]+", "_").replaceFirst("^(?=[0-9])", "_");
        return isFree(identifier) ? identifier : "_" + identifier + "_";
    }

    public static String tagFor(List<String> members, long size) {
        return "anonymous_" + Integer.toHexString(Objects.hash(members, size));
    }

    /** Defines a typedef, and gives the type that it names. One that C reserves, such as {@code __off_t}, is not worth showing. */
    public static CType typedef(String name, CType type, Declarations into) {
        if (!isFree(name) || (name.startsWith("__") && !(type instanceof CType.Pointer))) {
            return type;
        }
        TypeDefinition.Typedef own = new TypeDefinition.Typedef(name, type);
        return into.types().computeIfAbsent(name, unused -> own).types().stream()
                        .allMatch(known -> CText.of(known).equals(CText.of(type)))
                ? type.named(name)
                : type;
    }

    /** Defines an enum. C has none without constants. */
    public static CType enumeration(String tag, CType type, Map<String, Long> constants, Declarations into) {
        if (constants.isEmpty()
                || !(type instanceof CType.Int)
                || type.bits() < Byte.SIZE
                || type.bits() > Long.SIZE
                || !constants.keySet().stream().allMatch(TypeNames::isFree)) {
            return type;
        }
        CType plain = new CType.Int(type.bits(), constants.values().stream().anyMatch(value -> value < 0));
        TypeDefinition own = new TypeDefinition.Enumeration("enum " + tag, plain, constants);
        return plain.equals(type)
                        && into.types()
                                .computeIfAbsent(own.key(), unused -> own)
                                .equals(own)
                ? plain.named(own.key())
                : type;
    }
}
