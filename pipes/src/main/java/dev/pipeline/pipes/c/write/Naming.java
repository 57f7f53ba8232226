package dev.pipeline.pipes.c.write;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Identifiers;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Definition;
import dev.pipeline.pipes.c.syntax.Expr;
import dev.pipeline.pipes.c.syntax.Stmt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names a function's variables: as they were declared, or else by what they are used for. */
final class Naming {
    private static final Pattern NUMBERED_BY_US = Pattern.compile("(a|label|handler|in|out)\\d+");
    private static final Pattern QUOTED = Pattern.compile("\".*\"|'.*'");
    private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");
    private static final List<String> COUNTERS = List.of("i", "j", "k");

    /** What a library function gives, by a pattern for its name. */
    private static final Map<String, String> RESULTS = new TreeMap<>(Map.of(
            "strn?len|wcslen|strc?spn",
            "length",
            "open(at)?(64)?|creat(64)?|dup|socket|accept4?|fileno|mk.?stemp(64)?",
            "fd",
            "f(re|d)?open(64)?|popen|tmpfile(64)?",
            "file",
            "p?read(64)?|p?write(64)?|fread.*|fwrite.*|recv.*|send.*",
            "count",
            "getopt.*",
            "option",
            "f?getc(har)?(_unlocked)?",
            "c",
            "v?fork|waitpid|getp?pid",
            "pid",
            "str(r?chr|str|pbrk)|memr?chr",
            "found",
            "(str|mem)n?(case)?cmp|strcoll",
            "order",
            "(secure_)?getenv",
            "setting"));

    /** Those of the library's names for parameters that say nothing. */
    private static final Pattern VAGUE = Pattern.compile(".|.\\d|ptr|arg|val|_.*|n?ptr|src|dest");

    private final Program program;
    private final Variables variables;
    private final Inlining uses;
    private final Set<String> reserved = new HashSet<>();
    private final Map<String, Integer> repeats = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<String, String> names = new HashMap<>();

    private Naming(Program program, Variables variables, Inlining uses) {
        this.program = program;
        this.variables = variables;
        this.uses = uses;
    }

    static Map<String, String> of(Definition function, Program program, Variables variables, Inlining uses) {
        Naming naming = new Naming(program, variables, uses);
        Set<Expr.Local> locals = new LinkedHashSet<>(function.parameters());
        Stmt.walk(function.body(), statement -> {
            if (statement instanceof Stmt.Declare declare) {
                locals.add(new Expr.Local(
                        declare.variable().name(), declare.variable().type().value()));
            }
            statement.expressions().forEach(expression -> expression.walk(naming::reserve));
        });
        locals.forEach(local -> naming.reserve(local.type()));
        naming.taken.addAll(program.names().values());
        locals.forEach(local -> variables.declaredNameOf(local).ifPresent(name -> naming.give(local, name)));
        if (program.isReadable()) {
            locals.stream()
                    .filter(local -> !naming.names.containsKey(local.name()))
                    .forEach(local -> naming.purposeOf(local).ifPresent(name -> naming.give(local, name)));
            List<Expr.Local> rest = locals.stream()
                    .filter(local -> !naming.names.containsKey(local.name())
                            && !function.parameters().contains(local))
                    .toList();
            IntStream.range(0, rest.size()).forEach(i -> naming.give(rest.get(i), "v" + (i + 1)));
        }
        return naming.names;
    }

    private void reserve(Expr part) {
        String text = part instanceof Expr.Symbol symbol
                ? symbol.text()
                : part instanceof Expr.Call call
                        ? call.callee()
                        : part instanceof Expr.Literal literal ? literal.text() : "";
        if (reserved.add(text)) {
            WORD.matcher(QUOTED.matcher(text).replaceAll("")).results().forEach(word -> taken.add(word.group()));
        }
        if (part instanceof Expr.Cast) {
            reserve(part.type());
        }
    }

    private void reserve(CType type) {
        taken.add(type.alias());
        type.parts().forEach(this::reserve);
    }

    private void give(Expr.Local local, String wanted) {
        String stem = Identifiers.plain(wanted);
        String name = stem;
        while (!isAllowed(name) || !taken.add(name)) {
            name = numbered(stem, repeats.merge(stem, 1, Integer::sum) + 1);
        }
        names.put(local.name(), name);
    }

    /** The last form has no underscore and no reserved start, so it is always allowed. */
    private String numbered(String stem, int number) {
        boolean runsTogether = Character.isDigit(stem.charAt(stem.length() - 1)) || stem.length() == 1;
        return Stream.of(stem + (runsTogether ? "_" : "") + number, stem + "_" + number)
                .filter(this::isAllowed)
                .findFirst()
                .orElse("var" + stem.replace('_', 'x') + "x" + number);
    }

    private boolean isAllowed(String name) {
        return Identifiers.isFree(name, program.flavor())
                && !NUMBERED_BY_US.matcher(name).matches();
    }

    private Optional<String> purposeOf(Expr.Local local) {
        List<Node> web = variables.webs().getOrDefault(local, List.of());
        List<Node> users =
                web.stream().flatMap(value -> uses.usersOf(value).stream()).toList();
        if (web.stream().anyMatch(value -> value.is(Op.SLOT))) {
            CType type = local.type();
            return Optional.of(
                            type.equals(Basic.VARIABLE_ARGUMENTS)
                                    ? "arguments"
                                    : type instanceof CType.Array
                                            ? "buffer"
                                            : type instanceof CType.Tagged struct
                                                            && !struct.tag()
                                                                    .matches(
                                                                            "(local|s|anonymous)_.*|.*(long|double).*|_.*")
                                                    ? struct.tag().replaceFirst("(64|_t)$", "")
                                                            + (program.types()
                                                                                    .definitionOf(struct.tag())
                                                                                    .isPresent()
                                                                            || struct.tag()
                                                                                    .matches(
                                                                                            "stat.*|sigaction|timezone")
                                                                    ? "_buffer"
                                                                    : "")
                                                    : "")
                    .filter(name -> !name.isEmpty())
                    .or(() -> parameterOf(web, users));
        }
        boolean isParameter = variables.parameters().contains(local);
        return web.stream()
                .flatMap(value -> value.findDetail(Callee.Routine.class).stream())
                .flatMap(routine -> RESULTS.entrySet().stream()
                        .filter(each -> routine.libraryName().matches(each.getKey())))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(() -> Optional.of("error")
                        .filter(unused -> web.stream()
                                .anyMatch(value ->
                                        value.is(Op.LOAD) && value.input(0).is(Op.TEXT))))
                .or(() -> local.type() instanceof CType.Int
                                && !isParameter
                                && web.stream().anyMatch(value -> isStep(value, web))
                        ? COUNTERS.stream()
                                .filter(name -> !taken.contains(name))
                                .findFirst()
                                .or(() -> Optional.of("index"))
                        : Optional.empty())
                .or(() -> parameterOf(web, users))
                .or(() -> Optional.of("result")
                        .filter(unused -> !isParameter && users.stream().anyMatch(user -> user.is(Op.RETURN))))
                .or(() -> Optional.of("c")
                        .filter(unused -> local.type().equals(Basic.CHAR)
                                && users.stream()
                                        .anyMatch(user -> user.is(Op.SWITCH)
                                                || (user.is(Op.COMPARE)
                                                        && user.input(1).is(Op.CONSTANT)
                                                        && user.input(1).number() > 1))))
                .or(() -> Optional.of("cursor")
                        .filter(unused -> local.type() instanceof CType.Pointer
                                && !isParameter
                                && web.stream()
                                        .anyMatch(value -> !value.base().equals(value) && web.contains(value.base()))));
    }

    private static boolean isStep(Node value, List<Node> web) {
        return value.offset() == 1 && web.contains(value.base());
    }

    private static Optional<String> parameterOf(List<Node> web, List<Node> users) {
        return users.stream()
                .flatMap(user -> user.findDetail(Callee.Routine.class).flatMap(Callee.Routine::source).stream()
                        .flatMap(source -> IntStream.range(
                                        0,
                                        Math.min(
                                                source.names().size(),
                                                user.inputs().size()))
                                .filter(i -> web.contains(user.input(i)))
                                .mapToObj(source.names()::get)))
                .map(name -> name.equals("n") ? "size" : name)
                .filter(name -> !name.isEmpty() && !VAGUE.matcher(name).matches())
                .findFirst();
    }
}
