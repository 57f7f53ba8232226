package dev.pipeline.containers.model;

import dev.pipeline.containers.types.Declarations;
import dev.pipeline.engine.Container;
import dev.pipeline.engine.Selector;
import dev.pipeline.engine.bytes.Codec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the user's model file says, without its layout: a comment or another order gives an equal value. */
public record UserModel(
        Optional<Long> entryPoint,
        List<Long> extraCodeAddresses,
        List<FunctionFacts> functions,
        List<ImportFacts> imports,
        List<JumpFacts> jumps,
        Declarations declarations,
        Map<Long, PatchSource> patches) {
    public UserModel(
            Optional<Long> entryPoint,
            List<Long> extraCodeAddresses,
            List<FunctionFacts> functions,
            List<ImportFacts> imports,
            List<JumpFacts> jumps) {
        this(entryPoint, extraCodeAddresses, functions, imports, jumps, Declarations.NONE, Map.of());
    }

    public static final UserModel EMPTY = new UserModel(Optional.empty(), List.of(), List.of(), List.of(), List.of());

    /** The part that guides the search for code. A function that is only given a name or a prototype is not in it. */
    public static final Selector<UserModel, UserModel> CONTROL_FLOW =
            Codec.selector("control-flow", (model, unused) -> model.controlFlow());

    public static final Selector<UserModel, List<Long>> ENTRIES = Codec.selector(
            "entries",
            (model, unused) ->
                    model.functions.stream().map(FunctionFacts::entry).toList());

    /** The patch of the function whose key is the argument. */
    public static final Selector<UserModel, Optional<PatchSource>> PATCH =
            Codec.selector("patch", (model, key) -> Optional.ofNullable(model.patches.get(Addresses.parseDigits(key))));

    /** All but the functions' signatures. */
    public static final Selector<UserModel, UserModel> WITHOUT_SIGNATURES =
            Codec.selector("without-signatures", (model, unused) -> model.withoutSignatures());

    /** The signatures of the functions that have one, by entry. */
    public static final Selector<UserModel, Map<Long, Signature>> SIGNATURES = Codec.selector(
            "signatures",
            (model, unused) -> model.bySignature(
                    signature -> Optional.of(signature).filter(each -> !each.equals(Signature.UNKNOWN))));

    /** The bytes of stack arguments of the functions for which they are given, by entry. */
    public static final Selector<UserModel, Map<Long, Long>> STACK_ARGUMENTS =
            Codec.selector("stack-arguments", (model, unused) -> model.bySignature(Signature::stackArguments));

    public static final Container<UserModel> CONTAINER = Codec.of(
            UserModel.class, List.of(CONTROL_FLOW, ENTRIES, PATCH, WITHOUT_SIGNATURES, SIGNATURES, STACK_ARGUMENTS));

    /** The facts about one function. */
    public record FunctionFacts(long entry, Optional<String> name, Signature signature, Optional<Boolean> noreturn) {}

    /** The facts about one imported function. */
    public record ImportFacts(String name, Signature signature, Optional<Boolean> noreturn) {}

    /** Where the indirect jump at an address can go. */
    public record JumpFacts(long at, List<Long> targets) {}

    public FunctionFacts factsOn(long entry) {
        return functions.stream()
                .filter(facts -> facts.entry() == entry)
                .findFirst()
                .orElse(new FunctionFacts(entry, Optional.empty(), Signature.UNKNOWN, Optional.empty()));
    }

    public UserModel withCodeAt(List<Long> addresses) {
        return new UserModel(
                entryPoint,
                Stream.concat(extraCodeAddresses.stream(), addresses.stream()).toList(),
                functions,
                imports,
                jumps,
                declarations,
                patches);
    }

    private <T> Map<Long, T> bySignature(Function<Signature, Optional<T>> part) {
        Map<Long, T> parts = new TreeMap<>();
        functions.forEach(facts -> part.apply(facts.signature()).ifPresent(found -> parts.put(facts.entry(), found)));
        return parts;
    }

    private UserModel withoutSignatures() {
        return new UserModel(
                entryPoint,
                extraCodeAddresses,
                functions.stream()
                        .filter(f -> f.name().isPresent() || f.noreturn().isPresent())
                        .map(f -> new FunctionFacts(f.entry(), f.name(), Signature.UNKNOWN, f.noreturn()))
                        .toList(),
                imports,
                jumps,
                declarations,
                patches);
    }

    private UserModel controlFlow() {
        return new UserModel(
                entryPoint,
                extraCodeAddresses,
                functions.stream()
                        .filter(f -> f.noreturn().isPresent())
                        .map(f -> new FunctionFacts(f.entry(), Optional.empty(), Signature.UNKNOWN, f.noreturn()))
                        .toList(),
                imports.stream()
                        .filter(i -> i.noreturn().isPresent())
                        .map(i -> new ImportFacts(i.name(), Signature.UNKNOWN, i.noreturn()))
                        .toList(),
                jumps);
    }
}
