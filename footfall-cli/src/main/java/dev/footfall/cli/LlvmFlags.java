package dev.footfall.cli;

import dev.footfall.pgo.LlvmOptions;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine.TypeConversionException;

/** How a profile for clang is made, in llvm-profgen's spellings. The manual lists the hidden. */
final class LlvmFlags extends FlagGroup {
  final LlvmOptions options = new LlvmOptions();

  LlvmFlags() {
    option("--contexts")
        .help(
            "For clang, keep counts apart by their callers; =false does not (default: if the samples have call chains; for footfall's own, only with pseudo-probes).")
        .converter(LlvmFlags::isOn)
        .each(Boolean.class, options::contexts);
    hiddenSwitch(
        "ignore-stack-samples",
        on -> {
          if (on) {
            options.ignoreStackSamples();
          }
        });
    hiddenSwitch("use-dwarf-correlation", on -> options.probes(!on));
    hiddenSwitch("infer-missing-frames", options::inferMissingFrames);
    hiddenSwitch("csprof-merge-cold-context", options::mergeColdContexts);
    hiddenSwitch("trim-cold-profile", options::trimCold);
    hiddenSwitch("gen-cs-nested-profile", options::nested);
    hiddenSwitch("csspgo-preinliner", options::preInline);
    hiddenSwitch("use-context-cost-for-preinliner", options::costInBytes);
    hiddenSwitch("mark-all-context-preinlined", options::markAllPreInlined);
    hiddenSwitch("fill-zero-for-all-funcs", options::zeroForAllFunctions);
    hiddenSwitch("update-total-samples", options::totalsFromCounts);
    hidden("compress-recursion").each(Integer.class, options::compressRecursion);
    hidden("csprof-max-context-depth").each(Integer.class, options::maxContextDepth);
    hidden("csprof-max-unsymbolized-context-depth")
        .each(Integer.class, options::maxUnsymbolizedContextDepth);
    hidden("csprof-max-cold-context-depth").each(Integer.class, options::maxColdContextDepth);
    hidden("profile-summary-hot-count").each(Long.class, options::hotCount);
    hidden("profile-summary-cold-count").each(Long.class, options::coldCount);
    hidden("sample-profile-hot-inline-threshold").each(Integer.class, options::hotInlineThreshold);
    hidden("sample-profile-cold-inline-threshold")
        .each(Integer.class, options::coldInlineThreshold);
    hidden("sample-profile-inline-growth-limit").each(Integer.class, options::inlineGrowthLimit);
    hidden("sample-profile-inline-limit-min").each(Integer.class, options::inlineLimitMin);
    hidden("sample-profile-inline-limit-max").each(Integer.class, options::inlineLimitMax);
    hiddenSwitch("use-md5", options::hashedNames);
    hiddenSwitch("populate-profile-symbol-list", options::symbolList);
    hiddenSwitch("use-first-loadable-segment-as-base", options::offsetsFromFirstSegment);

    // These change only what llvm-profgen prints, or ask for what footfall does anyway.
    option("--show-density", "--show-detailed-warning", "--load-function-from-symbol")
        .arity("0")
        .converter(LlvmFlags::isOn)
        .list(Boolean.class);
    option(
            "--profile-density-threshold",
            "-profile-density-threshold",
            "--profile-density-cutoff-hot",
            "-profile-density-cutoff-hot")
        .list(Double.class);
  }

  /** LLVM takes an option's name after one dash or two. */
  private OptionDeclaration hidden(String name) {
    return option("--" + name, "-" + name);
  }

  private void hiddenSwitch(String name, Consumer<Boolean> use) {
    hidden(name).converter(LlvmFlags::isOn).each(Boolean.class, use);
  }

  /** LLVM's switches stand alone, or take a value after an equals sign. */
  private static boolean isOn(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new TypeConversionException("it takes true, false, 1 or 0");
    };
  }
}
