package dev.pipeline.pipes.flow;

import dev.pipeline.containers.cfg.Exit;
import dev.pipeline.containers.model.Range;
import dev.pipeline.pipes.flow.program.Extents;
import dev.pipeline.pipes.flow.program.Program;
import dev.pipeline.pipes.machine.Instruction;
import dev.pipeline.pipes.track.Fact;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads the tables of one function. Where the index has no bound, or a loose one, the entries show where a table ends. */
final class TableReader {
    private static final int MAX_NULLS = 1024;

    private final Program program;
    private final long entry;

    /** The code that tables may lead to, beside cold parts: the function's own, and what it shares with others. */
    private final List<Range> homes = new ArrayList<>();

    private final Map<Fact.Entry, List<Exit.Case>> read = new HashMap<>();

    TableReader(Program program, long entry) {
        this.program = program;
        this.entry = entry;
        homes.add(program.homeOf(entry));
    }

    /** Takes in the code around a jump, which may lie in a function that this one runs into. */
    void include(long jump) {
        if (!isAtHome(jump)) {
            homes.add(program.around(jump));
            read.clear();
        }
    }

    private boolean isAtHome(long address) {
        for (Range home : homes) {
            if (home.contains(address)) {
                return true;
            }
        }
        return false;
    }

    /** The entries that lead to this function's code, by their index. */
    List<Exit.Case> cases(Fact.Entry load) {
        Fact.Entry anywhere = new Fact.Entry(
                load.table().at(Optional.empty()), load.width(), load.signed(), load.factor(), load.addend());
        return read.computeIfAbsent(anywhere, this::scan);
    }

    /** Code in pieces of one size, entered by arithmetic alone. */
    List<Long> strides(Fact.Scaled code) {
        List<Long> targets = new ArrayList<>();
        for (long index = 0; index < code.count() && code.stride() > 0; index++) {
            long target = code.base() + index * code.stride();
            if (!isAtHome(target)) {
                break;
            }
            if (program.sweep.startsInstruction(target)) {
                targets.add(target);
            }
        }
        return targets;
    }

    /** Where a table leads if each word is a distance from that word, as in some assembly. An unused first one is 0. */
    List<Long> selfRelative(long table) {
        List<Long> targets = new ArrayList<>();
        for (long at = table; program.memory.holds(at, Integer.BYTES); at += Integer.BYTES) {
            long target = at + (int) program.memory.number(at, Integer.BYTES);
            if (isLabel(target)) {
                targets.add(target);
            } else if (target != table) {
                break;
            }
        }
        return targets;
    }

    /** An index with no bound may be negative, where a table of labels is addressed from its middle. */
    boolean mayStartEarlier(Fact.Entry load) {
        long before = load.table().base() - load.table().stride();
        return load.addend() == 0
                && load.table().count() == Fact.Scaled.UNBOUNDED
                && program.memory.holds(before, load.width())
                && isLabel(word(load, before));
    }

    boolean isLabel(long address) {
        if (program.linkage.isStub(address)) {
            return false;
        }
        if (isAtHome(address)) {
            return address != entry && program.sweep.startsInstruction(address);
        }
        Extents.Extent extent = program.extents.at(address);
        return extent != null
                && program.mayBePart(extent)
                && program.sweep.startsInstruction(address)
                && !program.entries.contains(address);
    }

    private List<Exit.Case> scan(Fact.Entry load) {
        Fact.Scaled table = load.table();
        // Without extents, whose code a target is remains a guess, so the bound is the better witness.
        boolean skipsAll = isTight(table) && !program.extents.isFramed(entry);
        boolean offsets = load.addend() != 0;
        // Any byte leads into the function, so only the next object shows where such a table ends.
        boolean isEndless = load.factor() > 1 && load.width() == 1 && !isTight(table);
        List<Exit.Case> cases = new ArrayList<>();
        if (table.stride() < load.width()) {
            return cases;
        }
        sweepHomes();
        for (long index = 0; index < table.count(); index++) {
            long at = table.base() + index * table.stride();
            // The next table's offsets count from another base, yet may well land in this function.
            if (!program.memory.holds(at, load.width())
                    || (offsets
                            && index > 0
                            && (program.sweep.isReferenced(at)
                                    || (isEndless && program.sweep.isReferencedAnywhere(at))))) {
                break;
            }
            long target = word(load, at) * load.factor() + load.addend();
            if (isCase(target, load)) {
                // What looks like a cold part is another function if it uses these entries as a table of its own.
                OptionalLong next = isTight(table) || isAtHome(target)
                        ? OptionalLong.empty()
                        : program.sweep.tableOf(target, new Range(table.base() + 1, at + 1));
                if (next.isPresent()) {
                    cases.removeIf(each -> table.base() + each.value() * table.stride() >= next.getAsLong());
                    break;
                }
                cases.add(new Exit.Case(index, target));
            } else if (!skipsAll && !isHole(target, index, cases)) {
                break;
            }
        }
        // A table of pointers that names no label holds functions.
        boolean isOwn = offsets || cases.stream().anyMatch(each -> each.target() != entry && isAtHome(each.target()));
        return isOwn ? cases : List.of();
    }

    /** Sweeps the homes, which shows where their tables start. */
    private void sweepHomes() {
        homes.forEach(home -> program.sweep.include(home.start()));
    }

    /** A bound that comes from the width of the index alone says little. */
    private static boolean isTight(Fact.Scaled table) {
        return table.count() != 1 << Byte.SIZE && table.count() < 1 << Short.SIZE;
    }

    private long word(Fact.Entry load, long at) {
        if (load.width() == Long.BYTES && load.addend() == 0) {
            return program.linkage.pointerAt(at);
        }
        long number = program.memory.number(at, load.width());
        int unused = Long.SIZE - Byte.SIZE * load.width();
        return load.signed() ? number << unused >> unused : number;
    }

    private boolean isCase(long target, Fact.Entry load) {
        if (!program.memory.isCode(target) || program.linkage.isStub(target)) {
            return false;
        }
        if (isAtHome(target)) {
            return program.sweep.startsInstruction(target);
        }
        Extents.Extent extent = program.extents.at(target);
        if (extent != null) {
            // Read on past its end, a table leads into the functions that follow.
            boolean mayBeOwn = extent.isPart()
                    || target < entry
                    || target == extent.range().start();
            return mayBeOwn && program.mayBePart(extent) && program.sweep.startsInstruction(target);
        }
        // With no extents to go by, a cold part may be anywhere. Linkers put them before the rest.
        return !program.extents.isFramed(entry)
                && (target < entry || (target != homes.get(0).end() && isTight(load.table())))
                && !program.entries.contains(target)
                && program.sweep.startsInstruction(target);
    }

    /**
     * Whether a table may go on after an entry that is no case. Compilers send a case that cannot happen to the end of the
     * function or of its cold part, and programmers leave entries null or put functions among their labels.
     */
    private boolean isHole(long target, long index, List<Exit.Case> cases) {
        if (target == 0 || target == Instruction.NONE) {
            return index - (cases.isEmpty() ? 0 : cases.get(cases.size() - 1).value()) < MAX_NULLS;
        }
        Extents.Extent before = program.extents.at(target - 1);
        return target == homes.get(0).end()
                || program.entries.contains(target)
                || (before != null && before.range().end() == target);
    }
}
