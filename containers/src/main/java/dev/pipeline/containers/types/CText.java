package dev.pipeline.containers.types;

import java.util.ArrayList;
import java.util.List;

/** Writes types as a C programmer does. */
public final class CText {
    private static final String INDENT = "    ";

    private CText() {}

    public static String of(CType type) {
        return declare(type, "");
    }

    /** A declarator is read from the name outwards, so this wraps the name in each part of the type in turn. */
    public static String declare(CType type, String name) {
        if (!type.alias().isEmpty()) {
            return joined(type.alias(), name);

        } else if (type instanceof CType.Pointer pointer) {
            CType target = pointer.target();
            boolean binds = target instanceof CType.Array || hasPrototype(target);
            boolean followsStar = pointer.isToConstant()
                    && target instanceof CType.Pointer
                    && target.alias().isEmpty();
            String text = declare(target, followsStar ? "const *" + name : binds ? "(*" + name + ")" : "*" + name);
            return pointer.isToConstant() && !followsStar && !binds ? "const " + text : text;
        } else if (type.equals(Basic.VARIABLE_ARGUMENTS)) {
            return joined("va_list", name);
        } else if (type instanceof CType.Array array) {
            return declare(array.element(), name + "[" + array.count() + "]");
        } else if (type instanceof CType.Function function && hasPrototype(type)) {
            return head(function, name, List.of());
        } else if (type instanceof CType.Spaced spaced) {
            return declare(spaced.value(), spaced.qualifier() + " " + name);
        } else if (type instanceof CType.Aligned) {
            return declare(type.value(), "volatile " + name);
        }
        return joined(base(type), name);
    }

    /** A function's result, name and parameters. Those past the names have none. */
    public static String head(CType.Function type, String name, List<String> names) {
        List<String> parameters = new ArrayList<>();
        type.parameters()
                .forEach(each -> parameters.add(declare(
                        each.equals(new CType.Pointer(Basic.VARIABLE_ARGUMENTS.element()))
                                ? Basic.VARIABLE_ARGUMENTS
                                : each,
                        parameters.size() < names.size() ? names.get(parameters.size()) : "")));
        if (parameters.isEmpty() != type.isVariadic()) {
            parameters.add(type.isVariadic() ? "..." : "void");
        }
        return declare(type.result(), name + "(" + String.join(", ", parameters) + ")");
    }

    /** With exactly the layout that it has. */
    public static String define(TypeDefinition definition, TypeTable table) {
        if (definition instanceof Struct struct) {
            return define(struct, table);
        } else if (definition instanceof TypeDefinition.Typedef typedef) {
            return "typedef " + declare(typedef.type(), typedef.key()) + ";";
        }
        TypeDefinition.Enumeration values = (TypeDefinition.Enumeration) definition;
        StringBuilder text = new StringBuilder(values.key()).append(" {\n");
        values.constants().forEach((name, value) -> text.append(INDENT + name + " = " + value + ",\n"));
        return text
                + (values.type().bits() == Integer.SIZE
                        ? "};"
                        : "} __attribute__((mode("
                                + "QHSD"
                                        .charAt(Integer.numberOfTrailingZeros(
                                                values.type().bits() / Byte.SIZE)) + "I)));");
    }

    private static String define(Struct struct, TypeTable table) {
        long alignment = table.alignmentOf(struct.type());
        boolean isPacked = struct.fields().stream()
                .anyMatch(field ->
                        field.width() > 0 || (field.offset() | struct.size()) % table.alignmentOf(field.type()) != 0);
        StringBuilder text = new StringBuilder(struct.key()).append(" {\n");
        long bit = 0;
        for (Struct.Field field : struct.fields()) {
            long start = Byte.SIZE * field.offset() + field.firstBit();
            // A bit field starts right after the last, even in the middle of a byte.
            if (field.width() > 0 && !struct.isUnion() && start > bit && start == roundedUp(bit, 1)) {
                text.append(INDENT + "unsigned : " + (start - bit) + ";\n");
            }
            pad(text, struct.isUnion() ? start : bit, start, isPacked ? 1 : table.alignmentOf(field.type()), 0);
            text.append(INDENT + declare(field.type(), field.name()) + (field.width() > 0 ? " : " + field.width() : "")
                    + ";\n");
            bit = Math.max(bit, start + (field.width() > 0 ? field.width() : Byte.SIZE * field.size()));
        }
        pad(
                text,
                roundedUp(bit, 1),
                Byte.SIZE * struct.size(),
                alignment,
                struct.isUnion() ? roundedUp(bit, 1) / Byte.SIZE : 0);
        return text + (isPacked ? "} __attribute__((packed, aligned(" + alignment + ")));" : "};");
    }

    /** Fills the bits between two places, unless the compiler would skip them for alignment. */
    private static void pad(StringBuilder text, long from, long to, long alignment, long overlapped) {
        if (to <= from || (to % Byte.SIZE == 0 && roundedUp(from, alignment) == to)) {
            return;
        }
        long firstByte = roundedUp(from, 1) / Byte.SIZE;
        if (to / Byte.SIZE > firstByte) {
            text.append(INDENT + "char gap_" + Long.toHexString(firstByte) + "["
                    + (to / Byte.SIZE - firstByte + overlapped) + "];\n");
        }
        long left = to - (to / Byte.SIZE > firstByte ? to / Byte.SIZE * Byte.SIZE : from);
        if (left > 0) {
            text.append(INDENT + "unsigned : " + left + ";\n");
        }
    }

    private static long roundedUp(long bit, long bytes) {
        long unit = Byte.SIZE * bytes;
        return (bit + unit - 1) / unit * unit;
    }

    private static String base(CType type) {
        if (type instanceof CType.Int) {
            String plain = switch (type.bits()) {
                case 1 -> "bool";
                case Byte.SIZE -> "char";
                case Short.SIZE -> "short";
                case Integer.SIZE -> "int";
                case Long.SIZE -> "long";
                default -> "__int128";
            };
            return type.signed() || type.bits() == 1 ? plain : plain.equals("int") ? "unsigned" : "unsigned " + plain;
        } else if (type instanceof CType.Real) {
            return type.bits() == Float.SIZE ? "float" : type.bits() == Double.SIZE ? "double" : "long double";
        }
        return type instanceof CType.Tagged tagged
                ? tagged.key()
                : type instanceof CType.Function ? "code" : type.spelling();
    }

    /** An array among its parts stands for a complex number, which is not written. */
    private static boolean hasPrototype(CType type) {
        return type instanceof CType.Function
                && !type.equals(Basic.CODE)
                && type.parts().stream().noneMatch(CType.Array.class::isInstance);
    }

    private static String joined(String base, String name) {
        return name.isEmpty() || name.startsWith("[") ? base + name : base + " " + name;
    }
}
