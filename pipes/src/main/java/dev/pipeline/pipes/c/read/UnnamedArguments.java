package dev.pipeline.pipes.c.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pipeline.containers.types.Basic;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.arch.CallingConvention;
import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.arch.Placement.Piece;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.pipes.c.graph.Node;
import dev.pipeline.pipes.c.graph.Op;
import dev.pipeline.pipes.c.program.Program;
import dev.pipeline.pipes.c.program.SourceSignature;
import dev.pipeline.pipes.c.program.SourceSignature.Tail;
import dev.pipeline.pipes.c.read.SourceCaller.Site;
import dev.pipeline.pipes.library.FormatString;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Guesses the arguments of a call that no prototype names: from a format, or else from what the caller has set. */
record UnnamedArguments(Program program, CallingConvention convention, SetRegisters registers, boolean keepsStack) {
    private static final int MOST_STACK_WORDS = 1024;

    /** Tells whether it has added words of which no type is known. */
    boolean add(Site site, SourceSignature signature, List<CType> types, List<List<Piece>> places) {
        if (signature.tail() == Tail.NOTHING) {
            return false;
        }
        // The checked form of a function has parameters that are not shown, and they take registers too.
        List<String> taken = convention.withoutGaps(Stream.concat(
                        signature.placement().resultAddress().stream(),
                        places.stream().flatMap(List::stream).map(Piece::register))
                .toList());
        List<String> integers = convention.left(convention.integers(), taken);
        List<String> vectors = convention.left(convention.vectors(), taken);
        int set = (int) integers.stream()
                .limit(signature.type().equals(Basic.CODE) ? site.mostWords() : integers.size())
                .takeWhile(name -> registers.isSet(site.address(), name) || isSecondResult(site, name))
                .count();
        Optional<List<CType>> format = signature.tail() == Tail.STACK
                        || signature.tail() == Tail.ONE_WORD
                        || places.isEmpty()
                        || places.get(places.size() - 1).size() != 1
                ? Optional.empty()
                : formatIn(site.valueOf(places.get(places.size() - 1).get(0)), signature.tail() == Tail.SCANF);
        if (format.filter(asked -> signature.tail() != Tail.UNKNOWN
                        || ((!asked.isEmpty()
                                        || isMessage(site.valueOf(
                                                places.get(places.size() - 1).get(0))))
                                && explains(site, asked, integers, set, vectors)))
                .isPresent()) {
            List<CType> all = new ArrayList<>(taken.stream()
                    .filter(name -> !name.isEmpty() && !name.equals(convention.resultAddress()))
                    .<CType>map(name -> convention.vectors().contains(name) ? Basic.F64 : Basic.I64)
                    .toList());
            all.addAll(format.orElseThrow());
            List<List<Piece>> placed = Placement.of(
                            new CType.Function(Basic.NONE, all, false), program.types(), convention)
                    .parameters();
            if (signature.tail() == Tail.UNKNOWN) {
                program.guess("a function that is given what looks like a format takes what that asks for");
            }
            // A function of the program may have its own meaning for a letter, so it gets whole words.
            format.orElseThrow()
                    .forEach(type -> types.add(
                            signature.tail() == Tail.UNKNOWN && type instanceof CType.Int ? Basic.I64 : type));
            places.addAll(placed.subList(all.size() - format.orElseThrow().size(), all.size()));
            return signature.tail() == Tail.UNKNOWN;
        }
        long named = Math.max(convention.homeArea(), signature.placement().stackBytes());
        // Elsewhere a large struct goes by its address, and a small one to the stack only if too few registers are
        // left.
        boolean mayOverflow = convention.aggregates() == Placement.Aggregates.BY_WORD
                || set >= integers.size() - 1
                || realsAt(site, vectors)
                        > vectors.size() - convention.vectorResults().size();
        long words = signature.tail() == Tail.STACK
                        || (signature.tail() != Tail.ONE_WORD
                                && (set == integers.size()
                                        || (keepsStack && signature.tail() == Tail.PRINTF)
                                        || site.pushes()
                                        || (site.stackBytes() > convention.homeArea() + Long.BYTES && mayOverflow)
                                        || realsAt(site, vectors) == vectors.size()))
                ? Math.min(
                        MOST_STACK_WORDS,
                        ((keepsStack ? SourceCaller.UNSEEN_STACK_BYTES : site.stackBytes()) - named) / Long.BYTES)
                : 0;
        int count = words > 0
                ? integers.size()
                : signature.tail() == Tail.STACK ? 0 : signature.tail() == Tail.ONE_WORD ? Math.min(1, set) : set;
        integers.stream().limit(count).forEach(name -> {
            types.add(Basic.I64);
            places.add(
                    registers.isSet(site.address(), name) || isSecondResult(site, name)
                            ? List.of(new Piece(name, 0, 0))
                            : List.of());
        });
        List<String> reals = vectors.subList(
                0,
                signature.tail() == Tail.STACK || signature.tail() == Tail.ONE_WORD ? 0 : (int) realsAt(site, vectors));
        boolean areWhole = reals.stream()
                .anyMatch(name -> !isNumber(site.valueOf(new Piece(name, 0, 0)))
                        && !site.valueOf(new Piece(name, 0, 0)).is(Op.CONSTANT));
        reals.forEach(name -> {
            types.add(areWhole ? new CType.Vector(Basic.U64, 2) : Basic.F64);
            places.add(List.of(new Piece(name, 0, 0)));
        });
        for (long word = 0; word < words; word++) {
            types.add(Basic.I64);
            places.add(List.of(new Piece("", named + word * Long.BYTES, 0)));
        }
        if (signature.tail() != Tail.ONE_WORD) {
            program.guess("a function whose prototype is unknown takes only the arguments that its call seems to set");
        }
        return true;
    }

    /** An unknown function may have left a second result there, which is then an argument if the next one is. */
    private boolean isSecondResult(Site site, String register) {
        int next = convention.integers().indexOf(register) + 1;
        return convention.maximal().returns().contains(register)
                && next < convention.integers().size()
                && registers.isFresh(site.address(), convention.integers().get(next));
    }

    /** Whether a string is the format of a function of which that is not known: it asks for what is set, and nothing else is fresh. */
    private boolean explains(Site site, List<CType> asked, List<String> integers, int set, List<String> vectors) {
        long reals = asked.stream().filter(CType::isReal).count();
        long words = asked.size() - reals;
        return Math.min(words, integers.size()) <= set
                && reals == realsAt(site, vectors)
                && integers.stream().limit(set).skip(words).noneMatch(name -> registers.isFresh(site.address(), name));
    }

    /** A variadic call tells how many it passes. Elsewhere a vector register may only have served to copy memory. */
    private long realsAt(Site site, List<String> vectors) {
        Node count = site.build().low(site.valueOf(new Piece(convention.vectorCount(), 0, 0)), Basic.U8);
        if (count.is(Op.CONSTANT)
                && registers.isFresh(site.address(), convention.vectorCount())
                && count.number() >= 0
                && count.number() <= convention.vectors().size()) {
            return Math.max(0, count.number() - convention.vectors().size() + vectors.size());
        }
        List<String> set = vectors.stream()
                .takeWhile(name -> registers.isSet(site.address(), name))
                .toList();
        return IntStream.range(0, set.size())
                        .filter(i -> registers.isFresh(site.address(), set.get(i))
                                || isNumber(site.valueOf(new Piece(set.get(i), 0, 0))))
                        .max()
                        .orElse(-1)
                + 1L;
    }

    private static boolean isNumber(Node vector) {
        Node source = vector.is(Op.BITCAST) ? vector.input(0) : vector;
        return source.is(Op.VECTOR)
                ? source.input(0).type().equals(Basic.F64)
                        || source.input(1).isConstant(0)
                        || source.input(1).is(Op.LANE)
                        || source.input(1).is(Op.JUNK)
                : source.is(Op.RESULT) || source.is(Op.PHI) || source.op().isBitwise();
    }

    Optional<List<CType>> formatIn(Node value, boolean scans) {
        return textIn(value).flatMap(text -> FormatString.argumentsOf(text, scans));
    }

    /** A single word is more likely the first of a list. */
    private boolean isMessage(Node value) {
        return textIn(value)
                .filter(text -> text.contains(" ") || text.endsWith("\n"))
                .isPresent();
    }

    /** A translation has the conversions of its original. */
    private Optional<String> textIn(Node value) {
        boolean translates = value.findDetail(Callee.Routine.class)
                .filter(routine -> routine.libraryName().matches("(dc?)?n?gettext"))
                .isPresent();
        OptionalLong address = program.addressIn(
                translates
                        ? value.input(
                                value.detail(Callee.Routine.class).libraryName().startsWith("d") ? 1 : 0)
                        : value);
        return address.isEmpty()
                ? Optional.empty()
                : program.stringAt(address.getAsLong()).map(text -> new String(text, ISO_8859_1));
    }
}
