package dev.pipeline.pipes.link;

import dev.pipeline.containers.elf.DynamicEntry;
import dev.pipeline.containers.elf.ElfFile;
import dev.pipeline.containers.image.Relocation;
import dev.pipeline.containers.image.Symbol;
import dev.pipeline.containers.model.Import;
import dev.pipeline.containers.model.Model;
import dev.pipeline.containers.object.ObjectCode;
import dev.pipeline.pipes.arch.Linkable;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Gathers what the runtime must know of a program. */
final class Glues {
    private static final long PLT_GOT = 3;

    private Glues() {}

    static Linkable.Glue of(
            ElfFile original,
            Linkable.Form form,
            Model model,
            List<ObjectCode> objects,
            OriginalCode code,
            SortedMap<String, Long> bound,
            Linkable platform) {
        SortedMap<Long, String> destinations = new TreeMap<>();
        objects.forEach(
                object -> object.entries().forEach(entry -> destinations.putIfAbsent(entry.address(), entry.symbol())));
        model.nativeFunctions().forEach(function -> destinations.remove(function.entry()));
        // C cannot say what the entry point does with the stack that the kernel gives it.
        destinations.keySet().removeIf(entry -> entry == model.entryPoint() && !code.isErased(entry));
        List<Long> thunks = model.functions().keySet().stream()
                .filter(entry -> destinations.containsKey(entry) && code.isErased(entry))
                .toList();

        return new Linkable.Glue(
                objects.stream()
                        .findFirst()
                        .orElseThrow(() -> Refusals.refusal("no function was found in it"))
                        .passing(),
                form,
                Output.baseAbove(original, platform),
                form == Linkable.Form.LIBRARY ? original.initFunction().orElse(0) : model.entryPoint(),
                code.extent(),
                slots(original, model, platform),
                lazySlots(original, platform),
                original.dynamicValue(PLT_GOT).orElse(0),
                platform.vectorWidthOf(objects.stream()
                        .flatMap(object -> object.csvs().stream())
                        .collect(Collectors.toSet())),
                destinations,
                thunks,
                original.frames().stream()
                        .filter(frame -> frame.handlers().isPresent())
                        .toList(),
                bound.entrySet().stream()
                        .map(each -> new Linkable.Binding(each.getKey(), each.getValue()))
                        .toList(),
                List.copyOf(model.patches().keySet()),
                ThreadLocals.of(original).room(form, platform));
    }

    private static SortedMap<Integer, Long> lazySlots(ElfFile original, Linkable platform) {
        SortedMap<Integer, Long> slots = new TreeMap<>();
        ByteBuffer rows = Bytes.view(DynamicTables.table(original, DynamicEntry.JMPREL, DynamicEntry.PLTRELSZ));
        for (int at = 0; at + DynamicTables.RELOCATION_SIZE <= rows.capacity(); at += DynamicTables.RELOCATION_SIZE) {
            if (rows.getInt(at + Long.BYTES) == platform.slotRelocations().get(0)) {
                slots.put(at / DynamicTables.RELOCATION_SIZE, rows.getLong(at));
            }
        }
        return slots;
    }

    /**
     * The PLT's slot may not be bound yet, so another one is better, unless that leads to the PLT. A pointer in the
     * program's data is a slot too, but the program may change that one.
     */
    private static List<Linkable.Slot> slots(ElfFile original, Model model, Linkable platform) {
        List<Integer> types = platform.slotRelocations();
        Map<Long, Integer> ranks = new HashMap<>();
        for (Relocation relocation : original.relocations()) {
            int place = types.indexOf(relocation.rawType());
            if (place >= 0) {
                ranks.put(
                        relocation.address(),
                        relocation.symbol().map(Symbol::value).orElse(0L) == 0 ? -place : place);
            }
        }
        return model.imports().values().stream()
                .flatMap(imported -> imported.slots().stream()
                        .min(Comparator.comparing(slot -> ranks.getOrDefault(slot, types.size())))
                        .or(() -> imported.definition().map(Import.Definition::entry))
                        .map(slot -> new Linkable.Slot(imported, slot))
                        .stream())
                .toList();
    }
}
