package dev.pipeline.cli.serve.view;

import dev.pipeline.cli.serve.state.Notes;
import dev.pipeline.containers.llvm.CodeSection;
import dev.pipeline.containers.model.Addresses;
import dev.pipeline.containers.model.Symbols;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.pipes.machine.InstructionSet.Disassembler;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A function's recompiled code. It keeps no trace of the original's addresses, so its lines have none. */
final class ObjectListing {
    private final Disassembler disassembler;
    private final Notes notes;
    private final List<View.Line> lines = new ArrayList<>();

    ObjectListing(Disassembler disassembler, Notes notes) {
        this.disassembler = disassembler;
        this.notes = notes;
    }

    View of(ObjectCode object) {
        CodeSection.allIn(object.bytes()).forEach(this::add);
        return View.text("asm", lines, 0);
    }

    private void add(CodeSection section) {
        List<Disassembler.Line> code = disassembler.read(section.code(), 0, section.code().length);
        for (int i = 0; i < code.size(); i++) {
            Disassembler.Line instruction = code.get(i);
            String label = section.labels().get(instruction.address());
            if (label != null) {
                if (!lines.isEmpty()) {
                    lines.add(View.Line.plain(""));
                }
                lines.add(View.Line.plain(nameOf(label) + ":"));
            }
            long end = i + 1 < code.size() ? code.get(i + 1).address() : section.code().length;
            Optional<String> symbol = section.references().subMap(instruction.address(), end).values().stream()
                    .findFirst();
            lines.add(line(instruction, symbol));
        }
    }

    private View.Line line(Disassembler.Line instruction, Optional<String> symbol) {
        String head =
                String.format("%6s  %-6s ", "+" + Addresses.digits(instruction.address()), instruction.mnemonic());
        String operands = instruction.operands();
        // Until it is linked, an operand that names a symbol points at the next instruction.
        String blank = instruction.mentions().stream()
                .mapToObj(Addresses::hex)
                .findAny()
                .orElse("");
        if (symbol.isEmpty() || blank.isEmpty() || !operands.contains(blank)) {
            return new View.Line(
                    (head + operands).stripTrailing(),
                    null,
                    List.of(),
                    symbol.map(this::nameOf).orElse(null));
        }
        // LLVM's C API does not tell a relocation's addend, which matters for the image and for sections.
        boolean isBase = symbol.get().equals(Symbols.IMAGE) || symbol.get().startsWith(".");
        String name = nameOf(symbol.get()) + (isBase ? "+…" : "");
        int start = head.length() + operands.indexOf(blank);
        List<View.Link> links = Symbols.entryOf(symbol.get()).stream()
                .map(entry -> View.Link.toFunction(start, start + name.length(), entry))
                .toList();
        return new View.Line(head + operands.replace(blank, name), null, links, null);
    }

    private String nameOf(String symbol) {
        return Notes.visible(Symbols.entryOf(symbol).flatMap(notes::functionAt).orElse(symbol));
    }
}
