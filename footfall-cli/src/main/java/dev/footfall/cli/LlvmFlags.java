package dev.footfall.cli;

import dev.footfall.pgo.LlvmOptions;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How a profile for clang is made, in llvm-profgen's spellings. The manual lists the hidden. */
final class LlvmFlags {
  final LlvmOptions options = new LlvmOptions();

  /** LLVM's switches stand alone, or take a value after an equals sign. */
  static final class Switch implements ITypeConverter<Boolean> {
    @Override
    public Boolean convert(String value) {
      return switch (value.toLowerCase(Locale.ROOT)) {
        case "true", "1" -> true;
        case "false", "0" -> false;
        default -> throw new TypeConversionException("it takes true, false, 1 or 0");
      };
    }
  }

  @Option(
      names = "--contexts",
      converter = Switch.class,
      description =
          "For clang, keep counts apart by their callers; =false does not (default: if the samples have call chains; for footfall's own, only with pseudo-probes).")
  void contexts(boolean on) {
    options.contexts(on);
  }

  @Option(
      names = {"--ignore-stack-samples", "-ignore-stack-samples"},
      hidden = true,
      converter = Switch.class)
  void ignoreStackSamples(boolean on) {
    if (on) {
      options.ignoreStackSamples();
    }
  }

  @Option(
      names = {"--use-dwarf-correlation", "-use-dwarf-correlation"},
      hidden = true,
      converter = Switch.class)
  void useDwarf(boolean on) {
    options.probes(!on);
  }

  @Option(
      names = {"--infer-missing-frames", "-infer-missing-frames"},
      hidden = true,
      converter = Switch.class)
  void inferMissingFrames(boolean on) {
    options.inferMissingFrames(on);
  }

  @Option(
      names = {"--csprof-merge-cold-context", "-csprof-merge-cold-context"},
      hidden = true,
      converter = Switch.class)
  void mergeColdContexts(boolean on) {
    options.mergeColdContexts(on);
  }

  @Option(
      names = {"--trim-cold-profile", "-trim-cold-profile"},
      hidden = true,
      converter = Switch.class)
  void trimCold(boolean on) {
    options.trimCold(on);
  }

  @Option(
      names = {"--gen-cs-nested-profile", "-gen-cs-nested-profile"},
      hidden = true,
      converter = Switch.class)
  void nested(boolean on) {
    options.nested(on);
  }

  @Option(
      names = {"--csspgo-preinliner", "-csspgo-preinliner"},
      hidden = true,
      converter = Switch.class)
  void preInline(boolean on) {
    options.preInline(on);
  }

  @Option(
      names = {"--use-context-cost-for-preinliner", "-use-context-cost-for-preinliner"},
      hidden = true,
      converter = Switch.class)
  void costInBytes(boolean on) {
    options.costInBytes(on);
  }

  @Option(
      names = {"--mark-all-context-preinlined", "-mark-all-context-preinlined"},
      hidden = true,
      converter = Switch.class)
  void markAllPreInlined(boolean on) {
    options.markAllPreInlined(on);
  }

  @Option(
      names = {"--fill-zero-for-all-funcs", "-fill-zero-for-all-funcs"},
      hidden = true,
      converter = Switch.class)
  void zeroForAllFunctions(boolean on) {
    options.zeroForAllFunctions(on);
  }

  @Option(
      names = {"--update-total-samples", "-update-total-samples"},
      hidden = true,
      converter = Switch.class)
  void totalsFromCounts(boolean on) {
    options.totalsFromCounts(on);
  }

  @Option(
      names = {"--compress-recursion", "-compress-recursion"},
      hidden = true)
  void compressRecursion(int value) {
    UsageException.about("--compress-recursion", () -> options.compressRecursion(value));
  }

  @Option(
      names = {"--csprof-max-context-depth", "-csprof-max-context-depth"},
      hidden = true)
  void maxContextDepth(int value) {
    UsageException.about("--csprof-max-context-depth", () -> options.maxContextDepth(value));
  }

  @Option(
      names = {"--csprof-max-unsymbolized-context-depth", "-csprof-max-unsymbolized-context-depth"},
      hidden = true)
  void maxUnsymbolizedContextDepth(int value) {
    UsageException.about(
        "--csprof-max-unsymbolized-context-depth",
        () -> options.maxUnsymbolizedContextDepth(value));
  }

  @Option(
      names = {"--csprof-max-cold-context-depth", "-csprof-max-cold-context-depth"},
      hidden = true)
  void maxColdContextDepth(int value) {
    UsageException.about(
        "--csprof-max-cold-context-depth", () -> options.maxColdContextDepth(value));
  }

  @Option(
      names = {"--profile-summary-hot-count", "-profile-summary-hot-count"},
      hidden = true)
  void hotCount(long value) {
    UsageException.about("--profile-summary-hot-count", () -> options.hotCount(value));
  }

  @Option(
      names = {"--profile-summary-cold-count", "-profile-summary-cold-count"},
      hidden = true)
  void coldCount(long value) {
    UsageException.about("--profile-summary-cold-count", () -> options.coldCount(value));
  }

  @Option(
      names = {"--sample-profile-hot-inline-threshold", "-sample-profile-hot-inline-threshold"},
      hidden = true)
  void hotInlineThreshold(int value) {
    UsageException.about(
        "--sample-profile-hot-inline-threshold", () -> options.hotInlineThreshold(value));
  }

  @Option(
      names = {"--sample-profile-cold-inline-threshold", "-sample-profile-cold-inline-threshold"},
      hidden = true)
  void coldInlineThreshold(int value) {
    UsageException.about(
        "--sample-profile-cold-inline-threshold", () -> options.coldInlineThreshold(value));
  }

  @Option(
      names = {"--sample-profile-inline-growth-limit", "-sample-profile-inline-growth-limit"},
      hidden = true)
  void inlineGrowthLimit(int value) {
    UsageException.about(
        "--sample-profile-inline-growth-limit", () -> options.inlineGrowthLimit(value));
  }

  @Option(
      names = {"--sample-profile-inline-limit-min", "-sample-profile-inline-limit-min"},
      hidden = true)
  void inlineLimitMin(int value) {
    UsageException.about("--sample-profile-inline-limit-min", () -> options.inlineLimitMin(value));
  }

  @Option(
      names = {"--sample-profile-inline-limit-max", "-sample-profile-inline-limit-max"},
      hidden = true)
  void inlineLimitMax(int value) {
    UsageException.about("--sample-profile-inline-limit-max", () -> options.inlineLimitMax(value));
  }

  @Option(
      names = {"--use-md5", "-use-md5"},
      hidden = true,
      converter = Switch.class)
  void hashedNames(boolean on) {
    options.hashedNames(on);
  }

  @Option(
      names = {"--populate-profile-symbol-list", "-populate-profile-symbol-list"},
      hidden = true,
      converter = Switch.class)
  void symbolList(boolean on) {
    options.symbolList(on);
  }

  @Option(
      names = {"--use-first-loadable-segment-as-base", "-use-first-loadable-segment-as-base"},
      hidden = true,
      converter = Switch.class)
  void offsetsFromFirstSegment(boolean on) {
    options.offsetsFromFirstSegment(on);
  }

  /** These change only what llvm-profgen prints, or ask for what footfall does anyway. */
  @Option(
      names = {"--show-density", "--show-detailed-warning", "--load-function-from-symbol"},
      hidden = true,
      converter = Switch.class)
  boolean[] unneeded = {};

  @Option(
      names = {
        "--profile-density-threshold",
        "-profile-density-threshold",
        "--profile-density-cutoff-hot",
        "-profile-density-cutoff-hot"
      },
      hidden = true)
  double[] unneededNumbers = {};
}
