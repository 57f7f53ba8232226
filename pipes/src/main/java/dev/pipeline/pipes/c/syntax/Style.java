package dev.pipeline.pipes.c.syntax;

import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.types.CType;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** How a definition's types and variables are spelled.
 *
 * @param names what to call a variable in place of its own name
 * @param imports the identifiers that stand for a library's functions
 */
public record Style(Flavor flavor, Map<String, String> names, Set<String> imports, Origins origins) {
    public static final Style PLAIN = new Style(Flavor.READABLE, Map.of(), Set.of(), new Origins());

    public String plainNameOf(Expr.Local variable) {
        return names.getOrDefault(variable.name(), variable.name());
    }

    String nameOf(Expr.Local variable) {
        return Marks.token(Marks.Sort.VARIABLE, "", plainNameOf(variable));
    }

    String symbol(String text) {
        return imports.contains(text) ? Marks.token(Marks.Sort.IMPORT, "", text) : text;
    }

    String spell(CType type) {
        return flavor == Flavor.EXACT ? type.spelling() : CText.of(Marks.typed(type));
    }

    String declare(Expr.Local variable) {
        CType type = variable.type();
        return flavor == Flavor.EXACT
                ? type.declare(nameOf(variable))
                : CText.declare(Marks.typed(type), nameOf(variable));
    }

    /** The result, the name and the parameters. */
    public String head(Definition function) {
        if (flavor == Flavor.READABLE) {
            return CText.head(
                    new CType.Function(
                            Marks.typed(function.result()),
                            function.parameters().stream()
                                    .map(each -> Marks.typed(each.type()))
                                    .toList(),
                            function.isVariadic()),
                    function.name(),
                    function.parameters().stream().map(this::nameOf).toList());
        }
        return function.result().declare(function.name()) + "("
                + (function.parameters().isEmpty()
                        ? "void"
                        : function.parameters().stream().map(this::declare).collect(Collectors.joining(", ")))
                + ")";
    }
}
