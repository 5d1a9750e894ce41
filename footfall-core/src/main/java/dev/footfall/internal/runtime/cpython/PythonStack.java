package dev.footfall.internal.runtime.cpython;

import java.util.List;

/**
 * One thread's Python frames at one moment, leaf first.
 *
 * @param isCut whether there were more than {@link RawFrames#MOST}
 */
record PythonStack(List<EvaluatorCall> calls, boolean isCut) {}
