package dev.pipeline.cli.serve.view;

import static java.util.Objects.requireNonNull;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.cli.serve.state.Routes;
import dev.pipeline.cli.serve.view.GraphLayout.Drawing;
import dev.pipeline.cli.serve.view.GraphLayout.Sketch;
import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Callee;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Edge;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.InstructionSet.Disassembler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A function's machine code with names in it, as a listing or as a graph. */
public final class Disassembly {
    private static final int MNEMONIC_WIDTH = 6;
    private static final int MOST_CASES = 8;

    private final Image program;
    private final Cfg cfg;
    private final Notes notes;
    private final Disassembler disassembler;
    private final List<View.Line> lines = new ArrayList<>();

    /** The blocks that only a call's return leads to, which read better as part of the call's. */
    private final Set<Long> continuations = new HashSet<>();

    Disassembly(Image program, Cfg cfg, Notes notes) {
        this.program = program;
        this.cfg = cfg;
        this.notes = notes;
        disassembler = disassemblerFor(program);
        Map<Long, Integer> predecessors = new HashMap<>(Map.of(cfg.entry(), 1));
        cfg.blocks()
                .values()
                .forEach(block -> block.exit().successors().forEach(to -> predecessors.merge(to, 1, Integer::sum)));
        for (Block block : cfg.blocks().values()) {
            if (block.exit() instanceof Exit.Always
                    && block.exit().edges().get(0) instanceof Edge.FunctionCall call
                    && call.returnsTo().equals(Optional.of(block.end()))
                    && predecessors.getOrDefault(block.end(), 0) == 1) {
                continuations.add(block.end());
            }
        }
    }

    static Disassembler disassemblerFor(Image program) {
        return Architectures.forMachine(program.machine())
                .orElseThrow()
                .instructionSet()
                .disassembler();
    }

    View listing() {
        Set<Long> jumpedTo = new HashSet<>(Set.of(cfg.entry()));
        for (Block block : cfg.blocks().values()) {
            block.exit().successors().stream()
                    .filter(to -> to != block.end() || block.exit() instanceof Exit.Table)
                    .forEach(jumpedTo::add);
        }
        int start = 0;
        long end = -1;
        for (Block block : cfg.blocks().values()) {
            if (block.start() != end || jumpedTo.contains(block.start())) {
                if (!lines.isEmpty()) {
                    lines.add(View.Line.plain(""));
                }
                start = block.start() == cfg.entry() ? lines.size() : start;
                addLabel(block.start());
            }
            add(block, "  ");
            end = block.end();
        }
        return View.text("asm", lines, start);
    }

    View graph(Function<Sketch, Drawing> layout) {
        Map<Long, Integer> places = new LinkedHashMap<>(Map.of(cfg.entry(), 0));
        cfg.blocks().keySet().stream()
                .filter(start -> !continuations.contains(start))
                .forEach(start -> places.putIfAbsent(start, places.size()));
        List<Sketch.Shape> shapes = new ArrayList<>();
        List<Sketch.Line> edges = new ArrayList<>();
        places.forEach((start, place) -> {
            int first = lines.size();
            addLabel(start);
            Block block = cfg.block(start);
            add(block, "");
            while (continuations.contains(block.end())
                    && block.exit().successors().contains(block.end())) {
                block = cfg.block(block.end());
                add(block, "");
            }
            shapes.add(Sketch.Shape.around(lines, first));
            for (long to : new LinkedHashSet<>(block.exit().successors())) {
                edges.add(new Sketch.Line(place, requireNonNull(places.get(to)), sortOf(block.exit(), to)));
            }
        });
        return new View("asm", lines, 0, layout.apply(new Sketch(shapes, edges)));
    }

    private static String sortOf(Exit exit, long to) {
        if (exit instanceof Exit.Conditional choice) {
            return choice.taken().equals(new Edge.DirectBranch(to)) ? "taken" : "otherwise";
        }
        return exit instanceof Exit.Table ? "case" : "plain";
    }

    private void addLabel(long start) {
        lines.add(View.Line.at(start, (start == cfg.entry() ? nameOf(start) : label(start)) + ":"));
    }

    private void add(Block block, String indent) {
        byte[] code = program.bytesAt(block.start(), Math.toIntExact(block.end() - block.start()));
        for (Disassembler.Line instruction : disassembler.read(code, block.start(), block.last())) {
            notes.commentOn(instruction.address()).stream()
                    .flatMap(String::lines)
                    .forEach(text ->
                            lines.add(View.Line.at(instruction.address(), indent + "; " + Notes.visible(text))));
            String mnemonic = instruction.mnemonic();
            String head = indent + mnemonic + " ".repeat(1 + Math.max(0, MNEMONIC_WIDTH - mnemonic.length()));
            lines.add(line(
                    instruction,
                    head,
                    instruction.address() == block.last() ? block.exit().edges() : List.of()));
        }
        if (block.exit() instanceof Exit.Table table) {
            addCases(table, block.last(), indent);
        }
    }

    /** A line for each target, with the numbers of the table's entries that lead there. */
    private void addCases(Exit.Table table, long jump, String indent) {
        Map<Long, List<String>> numbers = new LinkedHashMap<>();
        table.cases()
                .forEach(each -> numbers.computeIfAbsent(each.target(), unused -> new ArrayList<>())
                        .add(Long.toString(each.value())));
        numbers.forEach((target, own) -> {
            String head = indent + "  ; to ";
            String cases = own.stream()
                    .limit(MOST_CASES)
                    .collect(Collectors.joining(", ", "entry ", own.size() > MOST_CASES ? ", …" : ""));
            View.Link link = View.Link.toAddress(
                    head.length(), head.length() + label(target).length(), cfg.entry(), target);
            lines.add(new View.Line(
                    head + label(target),
                    Addresses.hex(jump),
                    List.of(link),
                    table.index().isPresent() ? cases : null));
        });
    }

    /** The start of the instruction that holds an address. */
    public static long instructionAt(long address, Cfg cfg, Image program) {
        return cfg.blocks().headMap(address, true).descendingMap().values().stream()
                .filter(block -> address < block.end())
                .limit(1)
                .flatMap(block -> disassemblerFor(program)
                        .read(
                                program.bytesAt(block.start(), Math.toIntExact(block.end() - block.start())),
                                block.start(),
                                block.last())
                        .stream())
                .mapToLong(Disassembler.Line::address)
                .filter(start -> start <= address)
                .max()
                .orElse(address);
    }

    private View.Line line(Disassembler.Line instruction, String head, List<Edge> edges) {
        String address = Addresses.hex(instruction.address());
        String operands = instruction.operands();
        OptionalLong mentioned = instruction.mentions().isPresent() || program.isPositionIndependent()
                ? instruction.mentions()
                : instruction.constant();
        Optional<String> note =
                edges.stream().flatMap(edge -> noteOn(edge).stream()).findFirst();
        int at = mentioned.isPresent() ? operands.indexOf(Addresses.hex(mentioned.getAsLong())) : -1;
        if (at < 0) {
            return new View.Line((head + operands).stripTrailing(), address, List.of(), note.orElse(null));
        }
        long target = mentioned.getAsLong();
        String before = head + operands.substring(0, at);
        String after = operands.substring(at + Addresses.hex(target).length());
        int start = before.length();
        if (target != cfg.entry()
                && edges.contains(new Edge.DirectBranch(target))
                && operands.equals(Addresses.hex(target))) {
            View.Link link = View.Link.toAddress(start, start + label(target).length(), cfg.entry(), target);
            return new View.Line(before + label(target), address, List.of(link), null);
        }
        if (notes.functionAt(target).isPresent()) {
            View.Link link = View.Link.toFunction(start, start + nameOf(target).length(), target);
            return new View.Line(before + nameOf(target) + after, address, List.of(link), null);
        }
        for (Edge edge : edges) {
            if (edge.called().orElse(null) instanceof Callee.Imported imported) {
                Notes.Note name = new Notes.Note(Notes.visible(imported.name()), notes.routeOfImport(imported.name()));
                return !operands.equals(Addresses.hex(target))
                        ? View.Line.at(instruction.address(), head + operands).noting(name)
                        : new View.Line(
                                before + name.text(),
                                address,
                                List.of(),
                                null,
                                List.of(new View.Name(start, start + name.text().length(), name.subject())),
                                List.of());
            }
        }
        boolean isData = program.segmentAt(target).isPresent()
                && (instruction.mentions().isPresent() || !program.isCode(target));
        View.Line plain = new View.Line(
                head + operands,
                address,
                List.of(),
                note.orElse(null),
                isData
                        ? List.of(new View.Name(
                                start, start + Addresses.hex(target).length(), Routes.data(target)))
                        : List.of(),
                List.of());
        return notes.about(target).map(plain::noting).orElse(plain);
    }

    private static Optional<String> noteOn(Edge edge) {
        if (edge.called().orElse(null) instanceof Callee.Imported imported) {
            return Optional.of(Notes.visible(imported.name()));
        }
        return edge instanceof Edge.Abnormal way && way != Edge.Abnormal.UNREACHABLE
                ? Optional.of(way.name().toLowerCase(Locale.ROOT).replace('_', ' '))
                : Optional.empty();
    }

    private String nameOf(long entry) {
        return Notes.visible(notes.functionAt(entry).orElseGet(() -> label(entry)));
    }

    private static String label(long start) {
        return "bb." + Addresses.digits(start);
    }
}
