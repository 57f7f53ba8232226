package dev.pipeline.pipes.c.program;

import dev.pipeline.containers.model.RegisterSet;
import dev.pipeline.containers.types.CText;
import dev.pipeline.containers.model.Model;
import dev.pipeline.pipes.arch.CallingConvention;
import java.util.stream.Stream;
import dev.pipeline.containers.model.Prototype;
import dev.pipeline.containers.types.Basic;
import java.util.Optional;
import dev.pipeline.containers.types.Struct;
import java.util.HashMap;
import dev.pipeline.pipes.machine.CpuState;
import java.util.ArrayList;
import java.util.Map;
import dev.pipeline.containers.model.Addresses;
import java.util.List;
import dev.pipeline.containers.types.CType;
import dev.pipeline.pipes.machine.Csv;
import dev.pipeline.containers.c.CFunction;
import java.util.Objects;
import dev.pipeline.containers.types.Origin;
import java.util.stream.IntStream;
import java.util.TreeSet;
import java.util.Set;

import dev.pipeline.pipes.arch.Placement;
import dev.pipeline.pipes.arch.Placement.Piece;
import dev.pipeline.pipes.c.graph.Callee;
import dev.pipeline.containers.types.Declarations.Declared;
import dev.pipeline.containers.types.Types.Targets;
import dev.pipeline.pipes.c.program.SourceSignature.Tail;

/** Chooses the prototypes of the program's own functions in readable C. One depends on nothing of the caller, so that both sides agree. */
public final class SourceSignatures {
private static final int MOST_STACK_WORDS = 32;

private final Program program;
private final CallingConvention convention;
private final CpuState cpu;
private final Map<Long, SourceSignature> known = new HashMap<>();

public SourceSignatures(Program program) { this.program = program; convention = program.architecture().convention(); cpu = program.architecture().cpuState(); }

public SourceSignature of(long entry) { return known.computeIfAbsent(entry, this::choose); }

/** A function's declaration, which links it by its address. */
public static String declarationOf(String head, long entry, boolean isNoreturn) { return (isNoreturn ? "NORETURN " : "") + head + " LIFTED(" + Addresses.digits(entry) + ");"; }

private SourceSignature choose(long entry) {
Prototype prototype = program.prototypeOf(entry);
Optional<Declared> declared = program.ask(Model.DECLARED, entry).filter(each -> each.function().filter(type -> each.isStated() || suits(type, prototype)).isPresent());
if (declared.isPresent()) {
CType.Function type = declared.get().function().orElseThrow();
return signature(entry, type, declared.get().parameters(), Placement.of(type, program.types(), convention), type.isVariadic() ? Tail.UNKNOWN : Tail.NOTHING);
}
return inferred(entry, prototype);
}

/** An optimiser may have changed a function that nothing else can call. That shows where it needs more of a register than the declaration passes. */
private boolean suits(CType.Function type, Prototype prototype) {
if (Stream.concat(type.parameters().stream(), Stream.of(type.result())).anyMatch(each -> each instanceof CType.Array || (each instanceof CType.Tagged && program.types().sizeOf(each) == 0))) { return false; }
Placement placement = Placement.of(type, program.types(), convention);
RegisterSet passed = cpu.setOf(placement.resultAddress().stream().toList());
for (int i = 0; i < type.parameters().size(); i++) {
boolean isHalf = program.types().sizeOf(type.parameters().get(i)) <= Integer.BYTES;
for (Piece piece : placement.parameters().get(i)) { passed = passed.or(isHalf && convention.integers().contains(piece.register()) ? cpu.setOf(piece.register()).minus(cpu.partsAt(List.of(piece.register()), Integer.BYTES)) : cpu.setOf(piece.register())); }
}
return type.isVariadic() || (!prototype.roles().isVariadic() && passed.containsAll(prototype.roles().source().needed()) && prototype.stackArguments().bytes() <= placement.stackBytes());
}

private SourceSignature inferred(long entry, Prototype prototype) {
Prototype.Source source = prototype.roles().source();
Targets targets = program.types().found().signatureOf(entry);
long words = (prototype.stackArguments().bytes() + Long.BYTES - 1) / Long.BYTES;
boolean isOpen = prototype.roles().isVariadic() || source.usesArgumentArea() || words > MOST_STACK_WORDS;
// Only the seventh integer is sure to go where a caller that is not ours has put it.
List<String> least = convention.integers().subList(0, words > 0 && !isOpen && program.ask(Model.ADDRESS_TAKEN, entry) ? convention.integers().size() : isOpen ? 1 : 0);
List<String> registers = convention.withoutGaps(Stream.concat(least.stream(), prototype.arguments().stream().filter(name -> isIn(source.arguments(), name) && !(isOpen && name.equals(convention.vectorCount())))).toList());
List<CType> parameters = new ArrayList<>();
List<List<Piece>> places = new ArrayList<>();
for (String register : registers) {
parameters.add(typeOf(register, source.arguments(), targets.targetOf(Origin.parameter(prototype.arguments().indexOf(register)))));
places.add(List.of(new Piece(register, 0, 0)));
}
for (long word = 0; word < words && !isOpen; word++) { parameters.add(Basic.I64); places.add(List.of(new Piece("", word * Long.BYTES, 0))); }
List<String> results = prototype.noreturn() ? List.of() : prototype.returns().stream().filter(name -> convention.stackedResults().contains(name) || isIn(source.results(), name)).toList();
List<String> usual = convention.maximal().returns();
List<String> given = results.stream().flatMap(name -> usual.indexOf(name) % 2 == 1 ? Stream.of(usual.get(usual.indexOf(name) - 1), name) : Stream.of(name)).distinct().limit(program.ask(Model.ADDRESS_TAKEN, entry) && usual.containsAll(results) ? 2 : Long.MAX_VALUE).toList();
CType result = given.size() == 1 ? typeOf(given.get(0), source.results(), targets.targetOf(Origin.RETURNED)) : given.isEmpty() ? Basic.NONE
: program.types().tupleOf(given.stream().map(name -> typeOf(name, source.results().or(cpu.partsAt(given, 0)).or(cpu.partsAt(given, Integer.BYTES)), Optional.empty())).toList());
List<Struct.Field> leaves = program.types().leavesOf(result);
List<Piece> pieces = IntStream.range(0, given.size()).mapToObj(i -> new Piece(given.get(i), 0, leaves.get(i).offset())).toList();
return signature(entry, new CType.Function(result, parameters, isOpen), List.of(), new Placement(places, pieces, Optional.empty(), isOpen ? 0 : words * Long.BYTES), !isOpen ? Tail.NOTHING : prototype.roles().isVariadic() ? Tail.UNKNOWN : Tail.STACK);
}

private boolean isIn(RegisterSet set, String register) { return cpu.setOf(register).intersects(set); }

/** It is as wide as its highest part that matters. */
private CType typeOf(String register, RegisterSet used, Optional<CType> target) {
if (convention.stackedResults().contains(register)) { return new CType.Real(80); }
long bytes = cpu.partsOf(register).stream().filter(part -> part.set().intersects(used)).mapToLong(CpuState.Part::bytes).sum();
int bits = Byte.SIZE * (bytes == 0 ? Long.BYTES : Long.SIZE - Long.numberOfLeadingZeros(bytes));
Csv csv = cpu.csv(register);
if (!csv.isGeneral()) {
int whole = csv.shape().bits();
return csv.role() == Csv.Role.VECTOR && bits <= Long.SIZE ? new CType.Real(bits) : whole > Long.SIZE ? new CType.Vector(Basic.U64, whole / Long.SIZE) : new CType.Int(Math.max(Byte.SIZE, whole), true);
}
return target.filter(unused -> bits == Long.SIZE).<CType>map(CType.Pointer::new).orElse(new CType.Int(bits, true));
}

private SourceSignature signature(long entry, CType.Function type, List<String> names, Placement placement, Tail tail) {
Prototype prototype = program.prototypeOf(entry);
String name = program.mention(entry).orElseThrow();
Set<CFunction.Declaration> declarations = new TreeSet<>();
program.types().declare(type, false, declarations);
declarations.add(new CFunction.Declaration(CFunction.Section.FUNCTIONS, entry, declarationOf(CText.head(type, name, List.of()), entry, prototype.noreturn())));
Map<Integer, Long> reaches = new HashMap<>();
for (int i = 0; i < placement.parameters().size(); i++) {
int place = i;
placement.parameters().get(i).stream().limit(1).map(piece -> program.types().found().signatureOf(entry).reaches().get(Origin.parameter(prototype.arguments().indexOf(piece.register())))).filter(Objects::nonNull).forEach(reach -> reaches.put(place, reach));
}
return new SourceSignature(new Callee.Routine(name, type.parameters(), type.result(), prototype.noreturn() ? Set.of(Callee.Trait.NORETURN) : Set.of(), List.copyOf(declarations), Optional.of(new Callee.Source(type, names, "", reaches))), placement, tail);
}
}