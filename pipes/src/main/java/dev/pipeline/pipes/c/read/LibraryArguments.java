package dev.pipeline.pipes.c.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.c.graph.Builder;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Convention.Passage;
import dev.pipeline.pipes.c.program.Convention.Way;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.syntax.Printer;
import dev.pipeline.pipes.library.FormatString;
import dev.pipeline.pipes.library.LibraryFunction;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Uses what is known of a library's function on one call's arguments: some are not read, and some can be literals. */
record LibraryArguments(Program program, Builder build, List<Passage> passages, List<Node> arguments) {
    /** A conversion that shows an address, or reads past the first zero byte. */
    private static final Pattern NEEDS_THE_ORIGINAL = Pattern.compile("%[^a-zA-Z%]*(p|ls|S)");

    private static final Pattern CONVERSION = Pattern.compile("%[-+ #'0-9.hlqjzZt]*(?:([aAeEfFgG])|.)");

    void refine(LibraryFunction function) {
        function.type().ifPresent(type -> refine(type, function.has(LibraryFunction.Trait.ONLY_READS_STRINGS)));
    }

    private void refine(LibraryFunction.Type known, boolean onlyReadsStrings) {
        List<Integer> integers =
                placesOf(each -> each.is(Way.DIRECT) && !each.register().isVector());
        List<Integer> vectors = placesOf(each -> each.register().isVector());
        Optional<Long> told = placesOf(each -> each.is(Way.VECTOR_COUNT)).stream()
                .map(place -> build.low(arguments.get(place), Basic.U8))
                .filter(value -> value.is(Op.CONSTANT) && value.number() >= 0)
                .map(Node::number)
                .findFirst();
        Optional<byte[]> format = known.integers() == 0 || known.integers() > integers.size()
                ? Optional.empty()
                : stringIn(integers.get(known.integers() - 1));
        Optional<Long> count = told.or(() -> format.filter(unused -> known.hasFormat())
                .flatMap(text ->
                        FormatString.argumentsOf(new String(text, UTF_8), known.tail() == LibraryFunction.Tail.SCANF))
                .map(types -> types.stream().filter(CType::isReal).count()));
        count.ifPresent(used -> vectors.stream().skip(used).forEach(this::drop));
        Optional<Integer> more = format.flatMap(text -> known.integersFor(Arrays.copyOf(text, text.length + 1)));
        if (more.isPresent()) {
            int used = known.integers()
                    + Math.max(0, more.get())
                    + (program.architecture().convention().positional()
                            ? count.orElse((long) integers.size()).intValue()
                            : 0);
            integers.stream().skip(used).forEach(this::drop);
            if (used <= integers.size()
                    && count.filter(each -> each < vectors.size()).isPresent()) {
                placesOf(each -> each.is(Way.STACK_SIZE)).forEach(this::drop);
            }
            if (!NEEDS_THE_ORIGINAL
                    .matcher(new String(format.orElseThrow(), UTF_8))
                    .find()) {
                integers.stream().skip(known.integers()).forEach(this::quote);
            }
            quote(integers.get(known.integers() - 1));
        } else if (onlyReadsStrings) {
            integers.forEach(this::quote);
        }
    }

    /** Integers and floating-point numbers fill their registers apart, so any way to interleave them is the same call. */
    static void sortByFormat(List<Node> arguments, int named) {
        List<Node> rest = arguments.subList(named, arguments.size());
        Optional<String> format =
                named == 0 ? Optional.empty() : arguments.get(named - 1).findDetail(String.class);
        Matcher conversions = CONVERSION.matcher(format.orElse(""));
        while (!rest.isEmpty() && conversions.find()) {
            boolean isReal = conversions.group(1) != null;
            List<Node> left = rest;
            OptionalInt next = IntStream.range(0, left.size())
                    .filter(i -> (left.get(i).type().isReal() || left.get(i).type() instanceof CType.Vector) == isReal)
                    .findFirst();
            if (next.isPresent() && !conversions.group().equals("%%")) {
                Collections.rotate(rest.subList(0, next.getAsInt() + 1), 1);
                rest = rest.subList(1, rest.size());
            }
        }
    }

    private void drop(int place) {
        arguments.set(place, build.junk(arguments.get(place).type()));
    }

    /** A plain number may only look like an address. */
    private void quote(int place) {
        if (arguments.get(place).is(Op.ADDRESS)) {
            stringIn(place).ifPresent(text -> arguments.set(place, build.text(Printer.quoted(text), Basic.U64)));
        }
    }

    private Optional<byte[]> stringIn(int place) {
        OptionalLong address = program.addressIn(arguments.get(place));
        return address.isPresent() ? program.stringAt(address.getAsLong()) : Optional.empty();
    }

    private List<Integer> placesOf(Predicate<Passage> test) {
        return IntStream.range(0, passages.size())
                .filter(i -> test.test(passages.get(i)))
                .boxed()
                .toList();
    }
}
