package dev.pipeline.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the rules of docs/architecture.md. */
class ArchitectureTest {
    private static final List<String> MODULES_FROM_THE_BOTTOM =
            List.of("api", "engine", "containers", "kinds", "pipes", "cli");
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.pipeline");

    @Test
    void noModuleKnowsALaterOne() {
        for (int low = 0; low < MODULES_FROM_THE_BOTTOM.size(); low++) {
            for (String high : MODULES_FROM_THE_BOTTOM.subList(low + 1, MODULES_FROM_THE_BOTTOM.size())) {
                noClasses()
                        .that()
                        .resideInAPackage("dev.pipeline." + MODULES_FROM_THE_BOTTOM.get(low) + "..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage("dev.pipeline." + high + "..")
                        .check(CLASSES);
            }
        }
    }

    @ParameterizedTest(name = "{0} knows nothing of {1}")
    @CsvSource({
        "pipes.arch, pipes.c",
        "pipes.x86, pipes.c",
        "pipes.aarch64, pipes.c",
        "pipes.aarch64, pipes.x86",
        "pipes.machine, pipes.arch",
        "pipes.flow, containers.llvm",
        "pipes.abi, containers.llvm",
        "pipes.c, pipes.track",
        "pipes, engine.run",
        "pipes, engine.schedule"
    })
    void aPackageKnowsNothingOf(String owner, String other) {
        noClasses()
                .that()
                .resideInAPackage("dev.pipeline." + owner + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.pipeline." + other + "..")
                .check(CLASSES);
    }

    @Test
    void onlyTheReaderAndTheLinkerSeeElf() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..containers.elf..", "..pipes.link..")
                .and()
                .doNotHaveSimpleName("ImageFormats")
                .should()
                .dependOnClassesThat()
                .haveSimpleName("ElfFile")
                .check(CLASSES);
    }

    @Test
    void noPassKnowsTheStore() {
        noClasses()
                .that()
                .resideInAPackage("..pipes..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev.pipeline.engine.store.(Store|StoreFolder|Database)")
                .check(CLASSES);
    }

    @Test
    void onePlaceBuildsADecoder() {
        noClasses()
                .that()
                .doNotHaveSimpleName("X86Decoder")
                .should()
                .dependOnClassesThat()
                .haveFullyQualifiedName("com.github.icedland.iced.x86.dec.Decoder")
                .check(CLASSES);
    }

    @Test
    void theDecompilerReadsNoMachineCode() {
        noClasses()
                .that()
                .resideInAPackage("..pipes.c..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev.pipeline.pipes.machine.(Instruction|Semantics|InstructionSet.+)")
                .check(CLASSES);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.pipeline.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @ParameterizedTest(name = "only {0} uses {1}")
    @CsvSource({
        "dev.pipeline.pipes.x86.., com.github.icedland..",
        "dev.pipeline.pipes.x86.., dev.pipeline.pipes.x86..",
        "dev.pipeline.containers.llvm.., org.bytedeco..",
        "dev.pipeline.engine.yaml.., org.yaml..",
        "dev.pipeline.engine.., java.sql..",
        "dev.pipeline.engine.remote.., org.apache.hc..",
        "dev.pipeline.cli.build.., org.objectweb..",
        "dev.pipeline.cli.., picocli.."
    })
    void aLibraryStaysBehindOnePackage(String owner, String library) {
        noClasses()
                .that()
                .resideOutsideOfPackage(owner)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }
}
