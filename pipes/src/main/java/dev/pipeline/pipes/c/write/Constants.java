package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.c.CFunction;
import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.containers.types.TypeDefinition;
import dev.pipeline.containers.types.TypeTable;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Exprs;
import dev.pipeline.pipes.library.LibraryTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a number by the name that an enum or the C library has for it. */
record Constants(TypeTable types, LibraryTypes library, Needs needs) {
    /** For a place of this type. */
    Expr of(Expr value, CType type) {
        return value instanceof Expr.Literal literal
                ? enumOf(type)
                        .flatMap(values -> values.constants().entrySet().stream()
                                .filter(each -> each.getValue() == literal.value())
                                .findFirst()
                                .<Expr>map(each -> {
                                    needs.type(type);
                                    return new Expr.Literal(literal.value(), each.getKey(), Basic.I32);
                                }))
                        .orElse(value)
                : value;
    }

    /** For what is compared with another expression, or assigned to it. */
    Expr beside(Expr value, Expr other) {
        return other instanceof Expr.Symbol symbol && symbol.text().equals("errno") && !value.equals(Exprs.ZERO)
                ? at("errno", value)
                : of(value, other.type());
    }

    /** For a place in the table of the library's constants. */
    Expr at(String place, Expr value) {
        if (value instanceof Expr.Cast cast
                && cast.operand() instanceof Expr.Literal literal
                && literal.value() == 1
                && cast.type().alias().equals("__sighandler_t")) {
            needs.add(List.of(
                    new CFunction.Declaration(CFunction.Section.REGISTERS, "#define SIG_IGN ((void (*)(int))1)")));
            return new Expr.Symbol("SIG_IGN", cast.type());
        }
        if (value instanceof Expr.Choice choice) {
            return new Expr.Choice(
                    choice.condition(), at(place, choice.then()), at(place, choice.otherwise()), choice.type());
        }
        return value instanceof Expr.Literal literal
                ? LibraryTypes.familyAt(place)
                        .flatMap(family -> named(family, literal.value()))
                        .orElse(value)
                : value;
    }

    private Optional<Expr> named(String family, long value) {
        List<Map.Entry<String, Long>> members = library.constantsOf(family).entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue()
                        .thenComparing(each -> each.getKey().length()))
                .toList();
        List<Map.Entry<String, Long>> chosen = new ArrayList<>();
        long left = value;
        for (Map.Entry<String, Long> member : members) {
            long bits = member.getValue();
            // A file's mode of access is a number in the lowest bits, and not a flag.
            boolean isPart = family.endsWith("flags")
                    && (bits == 0 ? member.getKey().equals("O_RDONLY") && value % 4 == 0 : (left & bits) == bits);
            if (isPart || (bits == value && chosen.isEmpty())) {
                chosen.add(member);
                left &= ~bits;
            }
        }
        if (left != 0) {
            return Optional.empty();
        }
        return chosen.stream()
                .<Expr>map(member -> {
                    needs.add(List.of(new CFunction.Declaration(
                            CFunction.Section.REGISTERS,
                            LibraryTypes.definitionOf(member.getKey(), member.getValue()))));
                    return new Expr.Literal(member.getValue(), member.getKey(), Basic.I32);
                })
                .reduce((some, more) -> new Expr.Binary("|", some, more, Basic.I32));
    }

    private Optional<TypeDefinition.Enumeration> enumOf(CType type) {
        CType at = type;
        for (int depth = 0;
                depth < TypeTable.MAX_DEPTH
                        && at instanceof CType.Int
                        && !at.alias().isEmpty();
                depth++) {
            Optional<TypeDefinition> definition = types.definitionOf(at.alias());
            if (definition.orElse(null) instanceof TypeDefinition.Enumeration values) {
                return Optional.of(values)
                        .filter(each ->
                                each.constants().values().stream().allMatch(value -> value == value.intValue()));
            }
            at = definition.map(each -> each.types().get(0)).orElse(Basic.NONE);
        }
        return Optional.empty();
    }
}
