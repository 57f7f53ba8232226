package dev.pipeline.pipes.matching;

import dev.pipeline.containers.cfg.Block;
import dev.pipeline.containers.cfg.Cfg;
import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.image.Image;
import dev.pipeline.containers.matching.Fingerprint;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.references.CrossReferences;
import dev.pipeline.containers.references.Reference;
import dev.pipeline.containers.references.Strings;
import dev.pipeline.pipes.arch.Architecture;
import dev.pipeline.pipes.arch.Architectures;
import dev.pipeline.pipes.machine.Access;
import dev.pipeline.pipes.machine.InstructionSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Makes the fingerprints of one program's functions. */
final class Fingerprinter {
    private static final Pattern NUMBER = Pattern.compile("\\b(?:0x\\p{XDigit}+|\\d+)\\b");
    private static final Pattern WORD = Pattern.compile("\\b[a-z]\\w*");
    private static final int WIDEST_ROW = 24;
    private static final int PAGE = 4096;

    private final Image image;
    private final Strings strings;
    private final CrossReferences references;
    private final InstructionSet set;
    private final String stackPointer;
    private final Pattern inFrame;
    private final InstructionSet.Disassembler disassembler;
    private final Map<Long, List<Reference>> byPlace;
    private final Map<Long, String> symbols = new HashMap<>();

    /** By the text of an instruction without its addresses, since most occur many times. */
    private final Map<String, List<Long>> featuresOfText = new HashMap<>();

    Fingerprinter(Image image, CrossReferences references, Strings strings) {
        this.image = image;
        this.references = references;
        this.strings = strings;
        Architecture architecture = Architectures.of(image);
        set = architecture.instructionSet();
        stackPointer = architecture.cpuState().stackPointer().name();
        inFrame = Pattern.compile("\\[(%s|%s)\\b[^]]*]"
                .formatted(stackPointer, architecture.convention().framePointer()));
        disassembler = set.disassembler();
        byPlace = references.all().stream().collect(Collectors.groupingBy(Reference::at));
        Stream.concat(image.dynamicSymbols().stream(), image.symbols().stream())
                .filter(symbol -> symbol.isDefined() && symbol.isFunction())
                .forEach(symbol -> symbols.putIfAbsent(symbol.value(), symbol.name()));
        symbols.putIfAbsent(image.entry(), "_start");
    }

    Fingerprint of(Cfg cfg) {
        List<InstructionSet.Disassembler.Line> lines = cfg.blocks().values().stream()
                .flatMap(block -> linesOf(block).stream())
                .toList();
        NavigableMap<Long, Integer> places = new TreeMap<>();
        lines.forEach(line -> places.put(line.address(), places.size()));
        int[] instructions = new int[lines.size()];
        List<Fingerprint.Use> uses = new ArrayList<>();
        Map<Long, Integer> features = new TreeMap<>();
        LongConsumer note = feature -> features.merge(feature, 1, Integer::sum);
        long code = 0;
        for (int i = 0; i < lines.size(); i++) {
            InstructionSet.Disassembler.Line line = lines.get(i);
            String text = masked(line);
            featuresOfText.computeIfAbsent(text, this::featuresOf).forEach(note::accept);
            note.accept(Feature.SEQUENCE.of((i == 0 ? "" : lines.get(i - 1).mnemonic()) + " " + line.mnemonic()));
            long hash = Hashes.of(text);
            long jumps = 0;
            for (Reference reference : byPlace.getOrDefault(line.address(), List.of())) {
                Optional<Long> content = contentOf(reference, line);
                if (!reference.function().equals(Optional.of(cfg.entry()))) {
                    continue;
                }
                if (content.isPresent()) {
                    note.accept(content.get());
                    hash ^= content.get();
                } else if (cfg.blocks().containsKey(reference.target()) && reference.kind() == Reference.Kind.JUMP) {
                    jumps += Hashes.of(1, placeOf(reference.target(), places));
                } else {
                    uses.add(new Fingerprint.Use(i, reference.target()));
                }
            }
            instructions[i] = Long.hashCode(hash);
            code = Hashes.of(Hashes.of(code, hash), jumps);
        }
        for (Block block : cfg.blocks().values()) {
            for (Exit.Case each :
                    block.exit() instanceof Exit.Table table && table.index().isPresent()
                            ? table.cases()
                            : List.<Exit.Case>of()) {
                code = Hashes.of(code, placeOf(each.target(), places));
            }
        }
        long branches = cfg.blocks().values().stream()
                .filter(block -> block.exit().successors().size() > 1)
                .count();
        long calls = cfg.edges().filter(edge -> edge.called().isPresent()).count();
        Stream.of(
                        "branches " + branches,
                        "calls " + calls,
                        branches + " and " + calls,
                        "size " + Math.round(2 * Math.log(lines.size() + 1.0)))
                .forEach(shape -> note.accept(Feature.SHAPE.of(shape)));
        labelsOf(cfg.entry()).forEach(note::accept);
        return new Fingerprint(
                cfg.entry(),
                symbols.getOrDefault(cfg.entry(), ""),
                instructions,
                lines.stream()
                        .mapToInt(line -> (int) (line.address() - cfg.entry()))
                        .toArray(),
                code,
                uses,
                features);
    }

    /** How much padding there is depends on where the code lies. */
    private List<InstructionSet.Disassembler.Line> linesOf(Block block) {
        byte[] bytes = image.bytesAt(block.start(), Math.toIntExact(block.end() - block.start()));
        InstructionSet.Decoder decoder = set.decoder(bytes, block.start());
        return disassembler.read(bytes, block.start(), block.last()).stream()
                .filter(line -> !decoder.decode(line.address()).isPadding())
                .toList();
    }

    private String masked(InstructionSet.Disassembler.Line line) {
        String operands = line.mentions().isPresent()
                ? line.operands().replace(Addresses.hex(line.mentions().getAsLong()), "@")
                : withoutPageOffset(line);
        return line.mnemonic() + " "
                + (image.isPositionIndependent()
                        ? operands
                        : NUMBER.matcher(operands)
                                .replaceAll(number -> number.group().startsWith("0x")
                                                && image.segmentAt(Addresses.parseDigits(
                                                                number.group().substring(2)))
                                                        .isPresent()
                                        ? "@"
                                        : number.group()));
    }

    /** Where an address takes two instructions, the second has only its low bits. */
    private String withoutPageOffset(InstructionSet.Disassembler.Line line) {
        String operands = line.operands();
        for (Reference reference : byPlace.getOrDefault(line.address(), List.of())) {
            long offset = reference.target() % PAGE;
            operands = operands.replaceAll(", #(%d|0x%x)\\b".formatted(offset, offset), "");
        }
        return operands;
    }

    /** Offsets in the frame change with any variable, and registers with any edit. */
    private List<Long> featuresOf(String text) {
        String mnemonic = text.substring(0, text.indexOf(' '));
        String operands = inFrame.matcher(text.substring(mnemonic.length())).replaceAll("[frame]");
        return Stream.concat(
                        Stream.of(Feature.OPERATION.of(mnemonic
                                + WORD.matcher(operands)
                                        .replaceAll(word ->
                                                word.group().matches(".*word|byte|frame") ? word.group() : "r"))),
                        NUMBER.matcher(operands.startsWith(" " + stackPointer + ",") ? "" : operands)
                                .results()
                                .map(number -> Feature.CONSTANT.of(number.group())))
                .toList();
    }

    /** The feature of what it refers to, if that has no identity beyond its name or its bytes. */
    private Optional<Long> contentOf(Reference reference, InstructionSet.Disassembler.Line line) {
        if (!reference.symbol().isEmpty() && !symbols.containsKey(reference.target())) {
            return Optional.of(Feature.IMPORT.of(reference.symbol()));
        }
        boolean isConstant = image.segmentAt(reference.target())
                .filter(segment -> !segment.isWritable())
                .isPresent();
        Optional<Strings.Text> text = Optional.ofNullable(strings.byAddress().get(reference.target()));
        if (isConstant && text.isPresent()) {
            return Optional.of(Feature.STRING.of(text.get().text()));
        } else if (isConstant
                && reference.kind() == Reference.Kind.READ
                && line.mentions().isPresent()) {
            return Optional.of(Feature.CONSTANT.of(HexFormat.of().formatHex(bytesReadBy(line, reference.target()))));
        }
        // A linker finds the empty string at the end of any other.
        return Optional.of(Feature.STRING.of(""))
                .filter(unused ->
                        isConstant && reference.kind() == Reference.Kind.ADDRESS && isEndOfString(reference.target()));
    }

    private byte[] bytesReadBy(InstructionSet.Disassembler.Line line, long address) {
        int size = set
                .decoder(image.bytesAt(line.address(), 2 * Long.BYTES), line.address())
                .decode(line.address())
                .semantics()
                .accesses()
                .stream()
                .mapToInt(Access::bytes)
                .findFirst()
                .orElse(1);
        return image.bytesAt(address, size);
    }

    private boolean isEndOfString(long address) {
        return Optional.ofNullable(strings.byAddress().floorEntry(address))
                .filter(text -> text.getKey() + text.getValue().size() == address + 1)
                .isPresent();
    }

    private Stream<Long> labelsOf(long entry) {
        return references.to(entry, 1).stream()
                .filter(each -> each.kind() == Reference.Kind.POINTER)
                .flatMap(pointer -> LongStream.rangeClosed(-WIDEST_ROW / Long.BYTES, WIDEST_ROW / Long.BYTES)
                        .boxed()
                        .flatMap(words -> byPlace.getOrDefault(pointer.at() + words * Long.BYTES, List.of()).stream()
                                .flatMap(beside ->
                                        Stream.ofNullable(strings.byAddress().get(beside.target())))
                                .map(text -> Feature.LABEL.of(words + " " + text.text()))));
    }

    private static int placeOf(long address, NavigableMap<Long, Integer> places) {
        return Optional.ofNullable(places.ceilingEntry(address))
                .map(Map.Entry::getValue)
                .orElse(-1);
    }
}
