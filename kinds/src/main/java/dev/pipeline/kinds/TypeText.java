package dev.pipeline.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Origin;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.containers.types.Types;
import dev.pipeline.engine.Inputs;
import dev.pipeline.engine.Key;
import dev.pipeline.engine.TargetFailure;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The invariant and the text of the Types kind. A joined file has each struct once, after the functions. */
final class TypeText {
    private TypeText() {}

    static void verify(Types types) {
        for (Struct struct : types.structs().values()) {
            long end = 0;
            for (Struct.Field field : struct.fields()) {
                if (field.offset() < end || field.size() <= 0 || field.end() > struct.size()) {
                    throw new TargetFailure(field.name() + " overlaps another field or the end of " + struct.name());
                }
                end = field.end();
            }
        }
        if (types.targetOf(Origin.FRAME).isPresent() && types.frame().isEmpty()) {
            throw new TargetFailure("the frame's type is no struct");
        }
    }

    static byte[] write(List<Key> keys, String format, Inputs inputs) {
        StringBuilder text = new StringBuilder();
        Map<String, Struct> structs = new TreeMap<>();
        inputs.readAll(Kinds.TYPES, keys).forEach((key, types) -> {
            text.append("function " + Addresses.hex(Addresses.entryOf(key)) + "\n");
            types.targets().byOrigin().forEach((origin, target) -> text.append("  " + line(origin, target) + "\n"));
            structs.putAll(types.structs());
        });
        for (Struct struct : structs.values()) {
            text.append(struct.name() + ", " + struct.size() + " bytes\n");
            struct.fields()
                    .forEach(field ->
                            text.append("  " + Addresses.hex(field.offset()) + ": " + text(field.type()) + "\n"));
        }
        return text.toString().getBytes(UTF_8);
    }

    private static String line(Origin origin, CType target) {
        String pointer = ": " + text(new CType.Pointer(target));
        return switch (origin.sort()) {
            case PARAMETER -> "parameter " + origin.number() + pointer;
            case RETURNED -> "result" + pointer;
            case FRAME -> "frame: " + text(target);
            case CALL -> "call at " + Addresses.hex(origin.number()) + pointer;
            case LOAD -> "load at " + Addresses.hex(origin.number()) + pointer;
            case GLOBAL -> "global " + Addresses.hex(origin.number()) + ": " + text(target);
        };
    }

    private static String text(CType type) {
        if (type instanceof CType.Int integer) {
            return "i" + integer.bits();
        } else if (type instanceof CType.Real real) {
            return "f" + real.bits();
        } else if (type instanceof CType.Pointer pointer) {
            return text(pointer.target()) + "*";
        } else if (type instanceof CType.Array array) {
            return text(array.element()) + "[" + array.count() + "]";
        }
        return type instanceof CType.Tagged named ? named.tag() : type instanceof CType.Function ? "code" : "void";
    }
}
