package dev.pipeline.pipes.c.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.c.CFunction.Line;
import dev.pipeline.containers.c.Flavor;
import dev.pipeline.containers.c.Marks;
import dev.pipeline.containers.model.Addresses;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Prints a definition, a line at a time. */
public final class Printer {
    private static final String INDENT = "    ";
    private static final int WIDTH = 110;
    private static final int SHORTEST_RANGE = 4;
    /** More consecutive cases than this are one range, even if it spans several classes of characters. */
    private static final int LONGEST_LIST = 32;

    private static final Pattern IN_RANGE = Pattern.compile("[-0-9][-0-9a-fx]*|('[a-zA-Z0-9]'){2}");

    private final List<Line> lines = new ArrayList<>();

    /** The variables that are declared in the heads of their loops. */
    private final Set<Expr> counters = new HashSet<>();

    private int depth;

    private final Style style;
    private final ExprPrinter expressions;

    private Printer(Style style) {
        this.style = style;
        expressions = new ExprPrinter(style);
    }

    public static List<Line> print(Definition function, Style style) {
        Printer printer = new Printer(style);
        printer.line(function.specifiers() + style.head(function) + " {", function.address());
        printer.body(function.body());
        printer.line("}", 0);
        return printer.lines;
    }

    /** A string literal that no byte can end early, and that has no trigraph and no end of a comment in it. */
    public static String quoted(byte[] bytes) {
        StringBuilder text = new StringBuilder("\"");
        int previous = 0;
        for (byte each : bytes) {
            int named = "\"\\\n\t\r".indexOf(each);
            if (named >= 0) {
                text.append('\\').append("\"\\ntr".charAt(named));
            } else if (each == '?' && previous == '?') {
                text.append("\\?");
            } else if (each < ' ' || each > '~' || (each == '/' && previous == '*')) {
                text.append(String.format(Locale.ROOT, "\\%03o", each & 0xff));
            } else {
                text.append((char) each);
            }
            previous = each;
        }
        return text.append('"').toString();
    }

    /** A literal in UTF-16. */
    public static String quotedWide(String text) {
        StringBuilder literal = new StringBuilder("u\"");
        for (String run : text.split("(?=[^\\x00-\\x9f])|(?<=[^\\x00-\\x9f])", -1)) {
            String narrow = quoted(run.getBytes(ISO_8859_1));
            literal.append(
                    run.isEmpty() || run.charAt(0) < 0xa0
                            ? narrow.substring(1, narrow.length() - 1)
                            : "\\U%08x".formatted(run.codePointAt(0)));
        }
        return literal.append('"').toString();
    }

    private void body(List<Stmt> statements) {
        depth++;
        for (int i = 0; i < statements.size(); i++) {
            if (statements.get(i) instanceof Stmt.Label label) {
                // A label must be followed by a statement, which a declaration is not.
                boolean isBare = i + 1 == statements.size()
                        || (statements.get(i + 1) instanceof Stmt.Declare next && !next.isOfLoop());
                lines.add(new Line(
                        INDENT.repeat(depth - 1)
                                + Marks.token(Marks.Sort.LABEL, "", label.name())
                                + (isBare ? ":;" : ":"),
                        0));
            } else if (statements.get(i) instanceof Stmt.Declare declare && declare.isOfLoop()) {
                counters.add(declare.variable());
            } else {
                statement(statements.get(i));
            }
        }
        depth--;
    }

    private void statement(Stmt statement) {
        if (statement instanceof Stmt.Evaluate evaluate) {
            line(expressions.print(evaluate.expression()) + ";", evaluate.address(), statement.expressions());
        } else if (statement instanceof Stmt.Declare declare) {
            declaration(declare);
        } else if (statement instanceof Stmt.If choice) {
            choice("if (", choice);
        } else if (statement instanceof Stmt.Loop loop) {
            loop(loop);
        } else if (statement instanceof Stmt.DoWhile loop) {
            line("do {", 0);
            body(loop.body());
            condition("} while (", loop.condition(), ");", loop.address());
        } else if (statement instanceof Stmt.Switch choice) {
            line("switch (" + expressions.print(choice.value()) + ") {", choice.address(), statement.expressions());
            choice.arms().forEach(this::arm);
            line("}", 0);
        } else if (statement instanceof Stmt.Return back) {
            line("return" + part(back.value()) + ";", back.address(), statement.expressions());
        } else if (statement instanceof Stmt.Asm asm) {
            assembly(asm);
        } else if (statement instanceof Stmt.Goto jump) {
            line("goto " + Marks.token(Marks.Sort.GOTO, "", jump.label()) + ";", 0);
        } else {
            line(statement instanceof Stmt.Break ? "break;" : "continue;", 0);
        }
    }

    private void declaration(Stmt.Declare declare) {
        if (declare.variable().name().equals(Stmt.Declare.FRAME) && style.flavor() == Flavor.EXACT) {
            line("FRAME(" + declare.variable().type().declare("").strip() + ", " + declare.alignment() + ");", 0);
            return;
        }
        String aligned = declare.alignment() == 0 ? "" : " ALIGNED(" + declare.alignment() + ")";
        String value =
                declare.value().map(given -> " = " + expressions.single(given)).orElse("");
        line(style.declare(declare.variable()) + aligned + value + ";", declare.address(), declare.expressions());
    }

    private void choice(String opening, Stmt.If choice) {
        boolean isGuard = style.flavor() == Flavor.READABLE
                && opening.equals("if (")
                && choice.otherwise().isEmpty()
                && choice.then().size() == 1
                && choice.then().get(0).leaves();
        if (isGuard) {
            condition(opening, choice.condition(), ")", choice.address());
            body(choice.then());
            return;
        }
        condition(opening, choice.condition(), ") {", choice.address());
        body(choice.then());
        if (choice.otherwise().size() == 1 && choice.otherwise().get(0) instanceof Stmt.If next) {
            choice("} else if (", next);
            return;
        }
        if (!choice.otherwise().isEmpty()) {
            line("} else {", 0);
            body(choice.otherwise());
        }
        line("}", 0);
    }

    private void loop(Stmt.Loop loop) {
        if (loop.start().isEmpty() && loop.step().isEmpty() && loop.condition().isPresent()) {
            condition("while (", loop.condition().get(), ") {", loop.address());
        } else {
            String start = loop.start().orElse(null) instanceof Expr.Assign first && counters.contains(first.target())
                    ? style.declare((Expr.Local) first.target()) + " = " + expressions.single(first.value())
                    : part(loop.start()).strip();
            line(
                    "for (" + start + ";"
                            + loop.condition()
                                    .map(test -> " " + expressions.test(test))
                                    .orElse("") + ";" + part(loop.step()) + ") {",
                    loop.address(),
                    loop.expressions());
        }
        body(loop.body());
        line("}", 0);
    }

    private void arm(Stmt.Arm arm) {
        List<String> labels = new ArrayList<>();
        UnaryOperator<String> linked =
                word -> arm.address() == 0 ? word : Marks.token(Marks.Sort.CASE, Addresses.digits(arm.address()), word);
        for (int first = 0; first < arm.cases().size(); ) {
            int last = style.flavor() == Flavor.READABLE ? endOfRange(arm.cases(), first) : first;
            labels.add(
                    linked.apply("case") + " " + expressions.print(arm.cases().get(first))
                            + (last == first
                                    ? ""
                                    : " ... " + expressions.print(arm.cases().get(last))) + ":");
            first = last + 1;
        }
        if (arm.isDefault()) {
            labels.add(linked.apply("default") + ":");
        }
        boolean needsScope = arm.body().isEmpty()
                || arm.body().stream().anyMatch(each -> each instanceof Stmt.Declare declare && !declare.isOfLoop());
        labels.subList(0, labels.size() - 1).forEach(label -> line(label, 0));
        line(labels.get(labels.size() - 1) + (needsScope ? " {" : ""), 0);
        body(arm.body());
        if (needsScope) {
            line("}", 0);
        }
    }

    /** Named constants keep their own labels, and so do characters other than letters and digits. */
    private static int endOfRange(List<Expr> cases, int first) {
        int last = first;
        while (last + 1 < cases.size()
                && cases.get(last) instanceof Expr.Literal one
                && cases.get(last + 1) instanceof Expr.Literal next
                && next.value() == one.value() + 1
                && next.value() != 0) {
            last++;
        }
        if (last - first >= LONGEST_LIST) {
            return last;
        }
        int end = first;
        while (end < last
                && IN_RANGE.matcher(((Expr.Literal) cases.get(end)).text() + ((Expr.Literal) cases.get(end + 1)).text())
                        .matches()) {
            end++;
        }
        return end - first + 1 < SHORTEST_RANGE ? first : end;
    }

    private void condition(String opening, Expr condition, String closing, long address) {
        String whole = expressions.test(condition);
        if (depth * INDENT.length() + Marks.show(whole, Map.of()).text().length() > WIDTH
                && condition instanceof Expr.Binary binary
                && List.of("&&", "||").contains(binary.operator())) {
            List<Map.Entry<Expr, String>> parts = expressions.chain(binary);
            for (int i = 0; i < parts.size(); i++) {
                String before = i == 0 ? opening : INDENT + binary.operator() + " ";
                line(
                        before + parts.get(i).getValue() + (i + 1 == parts.size() ? closing : ""),
                        address,
                        List.of(parts.get(i).getKey()));
            }
        } else {
            line(opening + whole + closing, address, List.of(condition));
        }
    }

    /** Operands in fixed registers get variables of their own, which nothing else can come between. */
    private void assembly(Stmt.Asm asm) {
        List<String> before = new ArrayList<>();
        List<String> after = new ArrayList<>();
        List<String> outputs = new ArrayList<>();
        List<String> inputs = new ArrayList<>();
        for (Stmt.Operand output : asm.outputs()) {
            String name = "out" + outputs.size();
            String target = expressions.single(output.value());
            output.register().ifPresent(register -> {
                before.add(bound(output, name, register) + ";");
                after.add(target + " = " + name + ";");
            });
            outputs.add("\"" + output.constraint() + "\"(" + (output.register().isPresent() ? name : target) + ")");
        }
        for (Stmt.Operand input : asm.inputs()) {
            String name = "in" + inputs.size();
            String value = expressions.single(input.value());
            input.register().ifPresent(register -> before.add(bound(input, name, register) + " = " + value + ";"));
            inputs.add("\"" + input.constraint() + "\"(" + (input.register().isPresent() ? name : value) + ")");
        }
        List<String> clobbers =
                asm.clobbers().stream().map(name -> "\"" + name + "\"").toList();
        line("{", 0);
        depth++;
        before.forEach(text -> line(text, 0));
        line("__asm__ volatile(" + quoted(asm.text().getBytes(UTF_8)), 0);
        Stream.of(outputs, inputs).forEach(list -> line((INDENT + ": " + String.join(", ", list)).stripTrailing(), 0));
        line(INDENT + ": " + String.join(", ", clobbers) + ");", 0);
        after.forEach(text -> line(text, 0));
        depth--;
        line("}", 0);
    }

    private String bound(Stmt.Operand operand, String name, String register) {
        return "register " + style.declare(new Expr.Local(name, operand.value().type())) + " __asm__(\"" + register
                + "\")";
    }

    private String part(Optional<Expr> expression) {
        return expression.map(present -> " " + expressions.print(present)).orElse("");
    }

    private void line(String text, long address) {
        line(text, address, List.of());
    }

    private void line(String text, long address, List<Expr> parts) {
        List<Long> others = parts.stream()
                .flatMap(part -> style.origins().of(part).stream())
                .filter(other -> other != address)
                .distinct()
                .toList();
        lines.add(new Line(INDENT.repeat(depth) + text, address, others));
    }
}
