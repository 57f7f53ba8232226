package dev.pipeline.containers.types;

import java.util.List;
import java.util.Map;

/** What a name in a type stands for. Its key is {@code struct stat}, {@code union word}, {@code enum state} or a typedef's name. */
public sealed interface TypeDefinition permits Struct, TypeDefinition.Typedef, TypeDefinition.Enumeration {
    String key();

    /** The types that it mentions. */
    List<CType> types();

    /** Another name for a type. */
    record Typedef(String key, CType type) implements TypeDefinition {
        @Override
        public List<CType> types() {
            return List.of(type);
        }
    }

    /** Named constants, in the order in which they were declared. */
    record Enumeration(String key, CType type, Map<String, Long> constants) implements TypeDefinition {
        @Override
        public List<CType> types() {
            return List.of();
        }
    }
}
