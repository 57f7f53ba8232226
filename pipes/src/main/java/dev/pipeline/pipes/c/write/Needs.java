package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.arch.Platform;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.syntax.CType;
import dev.pipeline.pipes.c.syntax.Expr;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gathers the declarations that a function's text relies on. */
final class Needs {
    private final Set<CFunction.Declaration> declarations = new TreeSet<>();
    private final Set<CType> types = new HashSet<>();
    private final Set<String> structs = new HashSet<>();
    private final CDialect dialect;
    private final Platform platform;

    Needs(CDialect dialect, Platform platform) {
        this.dialect = dialect;
        this.platform = platform;
    }

    Set<CFunction.Declaration> all() {
        return declarations;
    }

    void add(List<CFunction.Declaration> more) {
        declarations.addAll(more);
    }

    void type(CType type) {
        if (types.add(type)) {
            CTypes.declarationsOf(type).forEach(declarations::add);
        }
    }

    Expr register(Register register) {
        type(register.type());

        if (!dialect.isInHeader(register.name())) {
            declare(
                    CFunction.Section.REGISTERS,
                    "#define csv_%s STATE(%s, %d)"
                            .formatted(
                                    register.name(),
                                    register.type().spelling(),
                                    platform.stateOffset(register.name())));
        }
        return new Expr.Symbol("csv_" + register.name(), register.type());
    }

    /** The name must determine the type. */
    Expr global(String name, CType type, long address) {
        type(type);
        boolean isArray = type instanceof CType.Array;
        String text = type instanceof CType.Array array ? array.element().inMemory() : type.inMemory();
        declare(
                CFunction.Section.DATA,
                "#define %s %s(%s, %s)"
                        .formatted(name, isArray ? "GLOBAL_ARRAY" : "GLOBAL", text, Addresses.hex(address)));
        return new Expr.Symbol(name, type);
    }

    void struct(Struct struct) {
        if (!structs.add(struct.name())) {
            return;
        }
        StringBuilder text = new StringBuilder("struct PACKED " + struct.name() + " {\n");
        long end = 0;
        for (Struct.Field field : struct.fields()) {
            CType type = CTypes.of(field.type());
            type(type);
            gap(text, end, field.offset());
            text.append("    ")
                    .append(
                            type instanceof CType.Array array
                                    ? "ARRAY(" + array.element().inMemory() + ", " + field.name() + ", " + array.count()
                                            + ")"
                                    : type.inMemory() + " " + field.name())
                    .append(";\n");
            end = field.end();
        }
        gap(text, end, struct.size());
        declare(CFunction.Section.STRUCTS, text + "};");
    }

    private static void gap(StringBuilder text, long start, long end) {
        if (start < end) {
            text.append("    U8 gap_" + Long.toHexString(start) + "[" + (end - start) + "];\n");
        }
    }

    private void declare(CFunction.Section section, String text) {
        declarations.add(new CFunction.Declaration(section, text));
    }
}
