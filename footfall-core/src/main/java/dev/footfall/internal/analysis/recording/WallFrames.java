package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.NamedCode;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.WallState;
import dev.footfall.internal.perfdata.Sample;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The frames that say why a thread was not running. */
public final class WallFrames {
  private static final Map<WallState, CodeObject> FRAMES = new EnumMap<>(WallState.class);

  static {
    for (WallState state : WallState.values()) {
      if (state != WallState.RUNNING) {
        String file = state.isOnCpu() ? "[on-cpu]" : "[off-cpu]";
        FRAMES.put(state, new NamedCode(file, CodeKind.NATIVE, state.frame(), 1));
      }
    }
  }

  private WallFrames() {}

  /** The frame in which a sample's stack ends, or null if that is the sampled function. */
  public static @Nullable CodeObject leafOf(Sample sample) {
    return sample.event().isWall() ? FRAMES.get(WallState.numbered(sample.dataAddress())) : null;
  }

  /** Whether a sample that has such a frame has any other. */
  public static boolean hasStack(Sample sample) {
    return sample.callChainLength() > 0;
  }
}
