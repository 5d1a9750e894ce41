package dev.footfall.internal.analysis.pgo;

import dev.footfall.internal.analysis.pgo.Compiler.Kind;
import dev.footfall.internal.analysis.pgo.Toolchain.Part;
import dev.footfall.internal.analysis.pgo.Toolchain.Runs;
import dev.footfall.internal.analysis.pgo.binary.ProfiledBinary;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.demangle.Demangler;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.dwarf.Dwarf;
import dev.footfall.internal.dwarf.LineTable;
import dev.footfall.internal.elf.BoltAddressTable;
import dev.footfall.internal.model.branches.SourceProfile;
import dev.footfall.internal.model.branches.SourceProfile.Trait;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.Symbol;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/** What the profiled build lacked, and how the next one takes the profile. */
public final class BuildAdvice {
  private static final String FOR_CLANG = "-gline-tables-only -fdebug-info-for-profiling";
  private static final String FOR_RUSTC = "-Cdebuginfo=1 -Cstrip=none -Zdebug-info-for-profiling";

  private static final String UNIQUE_MARK = ".__uniq.";

  /** Less than this share of the counts is not worth another build. */
  private static final double NOTABLE_SHARE = 0.1;

  /** A line table shorter than this may well have no line with two blocks. */
  private static final int ROWS_THAT_NEED_DISCRIMINATORS = 60;

  private final Binary binary;
  private final Toolchain toolchain;

  BuildAdvice(ProfiledBinary target, Toolchain toolchain) {
    this.binary = target.binary();
    this.toolchain = toolchain;
  }

  /** The cure for missing debug information. */
  String buildWith(Kind kind) {
    if (binary.dwarf() == null && BoltAddressTable.isRewritten(binary.elf())) {
      return "record the binary from before BOLT, or keep it with llvm-bolt -update-debug-sections";
    }
    return switch (kind) {
      case GCC, GO -> "build with -g";
      case CLANG -> "build with " + FOR_CLANG;
      case RUSTC -> "build with " + cargo("");
    };
  }

  /** Warns of each part of the counts that a compiler of this kind will be unable to use. */
  void check(Kind kind, SourceProfile profile, Diagnostics diagnostics) {
    // Pseudo-probes match without debug information, but a binary that has them can give lines too.
    boolean isOfLines = !profile.has(Trait.PROBES);
    Runs undescribed = toolchain.undescribed();
    if (isOfLines && isNotable(undescribed)) {
      diagnostics.warn(
          share(undescribed)
              + " without debug information, and are left out; if that code is yours, "
              + buildWith(kind));
    }
    for (Kind other : Kind.values()) {
      if (other != Kind.GO && (other == Kind.GCC) != (kind == Kind.GCC)) {
        warnOf(
            toolchain.partsBy(other),
            " that "
                + toolchain.of(other)
                + " built, which cannot read this profile; --format "
                + (other == Kind.GCC ? "gcc" : "llvm")
                + " makes one for it",
            diagnostics);
      }
    }
    if (isOfLines && kind != Kind.GCC) {
      checkLines(kind, diagnostics);
    }
  }

  private void checkLines(Kind kind, Diagnostics diagnostics) {
    List<Part> own = toolchain.partsBy(kind);
    List<Part> unmatched = lackingFirstLines(own);
    if (!unmatched.isEmpty()) {
      warnOf(
          unmatched,
          " that lacks linkage names and first lines, so the compiler cannot match them; "
              + buildWith(kind),
          diagnostics);
    } else if (lacksDiscriminators(own)) {
      warnOf(
          own,
          " without discriminators, so the blocks of a line share one count; " + buildWith(kind),
          diagnostics);
    }
  }

  /** How clang or cargo takes an LLVM profile. */
  public String forLlvm(String file, SourceProfile profile, boolean isEstimated) {
    if (toolchain.main().kind() == Kind.RUSTC) {
      // cargo runs the compiler in each crate's own directory.
      return cargo(" -Zprofile-sample-use=" + Path.of(file).toAbsolutePath());
    }
    if (!profile.has(Trait.PROBES)
        && isNotable(runsOf(lackingFirstLines(toolchain.partsBy(Kind.CLANG))))) {
      return toolchain.driver(Kind.CLANG) + " -O2 " + FOR_CLANG + ", and record that build";
    }
    String positions =
        profile.has(Trait.PROBES)
            ? FOR_CLANG + " -fpseudo-probe-for-profiling"
            : lacksDiscriminators(toolchain.partsBy(Kind.CLANG)) ? "-g" : FOR_CLANG;
    return toolchain.driver(Kind.CLANG)
        + " -O2 "
        + positions
        + (hasUniqueNames() ? " -funique-internal-linkage-names" : "")
        + " -fprofile-sample-use="
        + file
        + (isEstimated ? " -fsample-profile-use-profi" : "")
        + (profile.flowSensitive() ? " -mllvm -enable-fs-discriminator" : "");
  }

  public String forGcc(String file) {
    return toolchain.driver(Kind.GCC)
        + " -O2 -g -fauto-profile="
        + file
        + " -fprofile-partial-training";
  }

  public String forGo(String file) {
    return "go build -pgo=" + file;
  }

  /** The command, and what the link lacked for it. */
  public List<String> forBolt(String file) {
    boolean isRewritten = BoltAddressTable.isRewritten(binary.elf());
    boolean hasRelocations = isRewritten || binary.elf().section(".rela.text") != null;
    String input = isRewritten ? "ORIGINAL" : binary.path().toString();
    String next =
        String.join(" ", "next: llvm-bolt", input, "-o", input + ".bolt", "-data", file)
            + " -reorder-blocks=ext-tsp -split-functions --enable-bat";
    if (isRewritten) {
      return List.of(next, "ORIGINAL is the binary that BOLT made " + binary.path() + " from");
    }
    return hasRelocations
        ? List.of(next + " -reorder-functions=cdsort")
        : List.of(
            next,
            "to let BOLT reorder functions too, link with -Wl,--emit-relocs and record again");
  }

  private static String cargo(String moreFlags) {
    return "RUSTC_BOOTSTRAP=1 RUSTFLAGS=\"" + FOR_RUSTC + moreFlags + "\" cargo build --release";
  }

  /** The flag renames static functions, so both builds must have it or neither. */
  private boolean hasUniqueNames() {
    Bytes inlinedToo = binary.elf().content(".pseudo_probe_desc");
    return binary.functions().stream().anyMatch(function -> function.name().contains(UNIQUE_MARK))
        || inlinedToo.string(0, inlinedToo.size()).contains(UNIQUE_MARK);
  }

  private List<Part> lackingFirstLines(List<Part> parts) {
    return parts.stream().filter(this::lacksFirstLines).toList();
  }

  /** {@code -gline-tables-only} alone leaves them out of every function. */
  private boolean lacksFirstLines(Part part) {
    Dwarf dwarf = binary.dwarf();
    LongPredicate lacksThem =
        address ->
            dwarf != null
                && dwarf.frames(address).stream().allMatch(frame -> frame.declarationLine() == 0);
    return lacksThem.test(part.hottest())
        && part.unit().definedFunctions().stream()
            .allMatch(function -> lacksThem.test(function.ranges().getFirst().start()));
  }

  private static boolean lacksDiscriminators(List<Part> parts) {
    long rows = 0;
    for (Part part : parts) {
      LineTable lines = part.unit().lines();
      if (IntStream.range(0, lines.size()).anyMatch(row -> lines.discriminator(row) != 0)) {
        return false;
      }
      rows += lines.size();
    }
    return rows >= ROWS_THAT_NEED_DISCRIMINATORS;
  }

  private void warnOf(List<Part> parts, String problem, Diagnostics diagnostics) {
    Runs runs = runsOf(parts);
    if (isNotable(runs)) {
      diagnostics.warn(share(runs) + problem);
    }
  }

  private static Runs runsOf(List<Part> parts) {
    Runs runs = new Runs();
    parts.forEach(part -> runs.add(part.hottest(), part.weight()));
    return runs;
  }

  private boolean isNotable(Runs runs) {
    return (double) runs.weight > NOTABLE_SHARE * (double) toolchain.total();
  }

  private String share(Runs runs) {
    Symbol function = binary.functionAt(runs.hottest);
    return binary.path()
        + ": "
        + Text.percent(runs.weight, toolchain.total())
        + " of the counts are in code"
        + (function == null ? "" : ", such as " + Demangler.functionName(function.name()) + ",");
  }
}
