package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.Struct;
import dev.pipeline.pipes.c.dialect.CDialect;
import dev.pipeline.pipes.c.graph.Register;
import dev.pipeline.pipes.c.program.CTypes;
import dev.pipeline.pipes.c.program.Globals;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Expr;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Gathers the declarations that a function's text relies on. */
final class Needs {
    private final Set<CFunction.Declaration> declarations = new TreeSet<>();
    private final Set<Map.Entry<CType, String>> types = new HashSet<>();
    private final Set<String> structs = new HashSet<>();
    private final CDialect dialect;
    private final Program program;

    Needs(Program program) {
        this.program = program;
        dialect = program.dialect();
    }

    Set<CFunction.Declaration> all() {
        return declarations;
    }

    void add(List<CFunction.Declaration> more) {
        declarations.addAll(more);
    }

    void type(CType type) {
        if (types.add(Map.entry(type, program.isReadable() ? CText.of(type) : ""))) {
            if (program.isReadable()) {
                program.types().declare(type, false, declarations);
            } else {
                CTypes.declarationsOf(type).forEach(declarations::add);
            }
        }
    }

    /** For one part of an expression. */
    void part(Expr part) {
        type(part.type());
        boolean steps = part instanceof Expr.Binary binary
                ? binary.operator().equals("+") || binary.operator().equals("-")
                : part instanceof Expr.Assign assign && !assign.operator().isEmpty();
        if (steps && program.isReadable() && part.operands().get(0).type() instanceof CType.Pointer pointer) {
            whole(pointer.target());
        }
    }

    /** For an object of the type, or arithmetic on a pointer to one. */
    void whole(CType type) {
        if (program.isReadable()) {
            if (type.bits() == 0 && structs.add(CText.of(type))) {
                program.types().declare(type, true, declarations);
            }
        } else {
            program.types().flatStructOf(type).ifPresent(this::struct);
        }
    }

    Expr global(Globals.Global global) {
        type(global.type());
        whole(global.type());
        if (structs.add(global.name() + " ")) {
            declarations.add(new Globals(program).declarationOf(global));
        }
        return new Expr.Symbol(
                global.slot().isPresent()
                        ? Marks.imported(global.name(), global.slot().getAsLong())
                        : Marks.original(global.name(), global.address()),
                global.type());
    }

    Expr register(Register register) {
        type(register.type());
        if (program.isReadable()
                && register.name().equals(program.architecture().convention().resultAddress())) {
            declare(CFunction.Section.REGISTERS, "register u64 result_address __asm__(\"" + register.name() + "\");");
            return new Expr.Symbol("result_address", register.type());
        }
        if (program.isReadable()) {
            program.guess("no other function needs the registers that it keeps in `csv_` variables");
        }
        if (program.isReadable() || !dialect.isInHeader(register.name())) {
            declare(
                    CFunction.Section.REGISTERS,
                    "#define csv_%s STATE(%s, %d)"
                            .formatted(
                                    register.name(),
                                    register.type().spelling(),
                                    program.architecture().platform().stateOffset(register.name())));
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
        return new Expr.Symbol(Marks.data(name, address), type);
    }

    private void struct(Struct struct) {
        if (!structs.add(struct.name())) {
            return;
        }
        StringBuilder text = new StringBuilder("struct PACKED " + struct.name() + " {\n");
        long end = 0;
        for (Struct.Field field : struct.fields()) {
            CType type = field.type();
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
