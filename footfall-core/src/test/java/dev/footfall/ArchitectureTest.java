package dev.footfall;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String INTERNAL = "dev.footfall.internal.";
  private static final List<Set<String>> LAYERS =
      List.of(
          Set.of("bytes", "diagnostics", "model", "parallel", "tables"),
          Set.of("demangle", "dwarf", "elf", "isa", "jitdump", "linux", "pack", "perfdata", "pt"),
          Set.of("flow", "image", "symbols", "unwind"),
          Set.of("analysis", "capture", "output", "probe", "runtime"),
          Set.of("export", "facade"));

  /**
   * Enums that the internals share with users. A new one goes in {@code dev.footfall}, below every
   * layer. These were released in other packages and cannot move, so they count as lying there.
   */
  private static final Set<String> SHARED_ENUMS =
      Set.of(
          "dev.footfall.agent.JitFormat",
          "dev.footfall.inspect.BasicBlock$Exit",
          "dev.footfall.inspect.Edge$Kind",
          "dev.footfall.inspect.Syntax",
          "dev.footfall.profiles.CallGraphMethod",
          "dev.footfall.profiles.SampleWeight");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ArchitectureTest::isInLibrary)
          .importPackages("dev.footfall");

  @Test
  void aPackageUsesOnlyItsOwnLayerAndLowerOnes() {
    assertThat(CLASSES.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .isNotEmpty()
        .noneMatch(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()));
  }

  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(alwaysTrue(), describe("shared", ArchitectureTest::isSharedEnum))
        .check(CLASSES);
  }

  @Test
  void aSharedEnumUsesNothingElseOfOursAndSoClosesNoCycle() {
    assertThat(CLASSES.stream().filter(ArchitectureTest::isSharedEnum))
        .hasSameSizeAs(SHARED_ENUMS)
        .flatMap(JavaClass::getDirectDependenciesFromSelf)
        .map(Dependency::getTargetClass)
        .allMatch(type -> isPlatform(type.getBaseComponentType()) || isSharedEnum(type));
  }

  @Test
  void icedStaysBehindIsa() {
    assertThat(
            CLASSES.stream()
                .filter(type -> !type.getPackageName().startsWith(INTERNAL + "isa"))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .noneMatch(use -> use.getTargetClass().getPackageName().contains("icedland"));
  }

  /** Everything else maps files with {@code Bytes.map}, which no FIFO or device can block. */
  @Test
  void onlyAFewClassesOpenFilesToRead() {
    Pattern opening =
        Pattern.compile(
            "Files\\.(readAll|readString|lines|newInputStream|newBufferedReader|newByteChannel)"
                + "|FileChannel\\.open|(FileInputStream|FileReader|RandomAccessFile)\\.<init>");
    assertThat(
            CLASSES.stream()
                .flatMap(type -> type.getCodeUnitCallsFromSelf().stream())
                .filter(call -> opening.matcher(call.getTarget().getFullName()).find())
                .map(call -> call.getOriginOwner().getName().replace(INTERNAL, "")))
        .contains("bytes.InputFiles")
        .allMatch(
            name -> name.matches("(bytes|linux)\\..*|.*\\.(FailedRun|debuginfod\\.Settings.*)"));
  }

  @Test
  void entryPointsShowNoInternalOrThirdPartyType() {
    assertThat(CLASSES.stream().filter(ArchitectureTest::isExported))
        .isNotEmpty()
        .flatMap(type -> type.getMembers().stream().toList())
        .filteredOn(member -> java.lang.reflect.Modifier.isPublic(member.reflect().getModifiers()))
        .noneMatch(member ->
            member.getAllInvolvedRawTypes().stream()
                .map(JavaClass::getBaseComponentType)
                .anyMatch(type -> !isExported(type) && !isPlatform(type)));
  }

  /** No exported signature shows an internal type, so the command could only get at one by name. */
  @Test
  void onlyTheCommandsStartUpTrainingReachesInside() throws IOException {
    List<String> reaching = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Project.root().resolve("footfall-cli/src/main/java"))) {
      for (Path source : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(source).contains(INTERNAL)) {
          reaching.add(source.getFileName().toString());
        }
      }
    }
    assertThat(reaching).isNotEmpty().allMatch(name -> name.endsWith("Rehearsal.java"));
  }

  @Test
  void noExportedEnumHasAnInternalTwin() {
    assertThat(constantsOfEnums(true))
        .isNotEmpty()
        .doesNotContainAnyElementsOf(constantsOfEnums(false));
  }

  private static List<List<String>> constantsOfEnums(boolean exported) {
    return CLASSES.stream()
        .filter(type -> type.isEnum() && isExported(type) == exported)
        .map(type -> type.getEnumConstants().stream().map(each -> each.name()).sorted().toList())
        .toList();
  }

  /** Goes by the source file, so that it does not matter where a build puts the tests' classes. */
  private static boolean isInLibrary(Location location) {
    String source =
        location.asURI().toString().replaceFirst(".*/(dev/footfall/[^$.]*).*", "$1.java");
    return Files.exists(Project.root().resolve("footfall-core/src/main/java").resolve(source));
  }

  private static boolean isExported(JavaClass type) {
    return type.getName().startsWith("dev.footfall.")
        && !type.getName().startsWith(INTERNAL)
        && java.lang.reflect.Modifier.isPublic(type.reflect().getModifiers());
  }

  private static boolean isSharedEnum(JavaClass type) {
    return SHARED_ENUMS.contains(type.getBaseComponentType().getName());
  }

  private static boolean isPlatform(JavaClass type) {
    return type.isPrimitive() || type.getName().startsWith("java.");
  }

  private static int layerOf(JavaClass type) {
    String name = type.getPackageName();
    if (!name.startsWith("dev.footfall.") || isSharedEnum(type)) {
      return 0;
    }
    if (!name.startsWith(INTERNAL)) {
      return LAYERS.size();
    }
    String top = name.substring(INTERNAL.length()).replaceFirst("\\..*", "");
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      if (LAYERS.get(layer).contains(top)) {
        return layer;
      }
    }
    throw new AssertionError(name + " is in no layer");
  }
}
