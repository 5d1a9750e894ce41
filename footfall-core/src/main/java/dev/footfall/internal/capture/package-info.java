/**
 * Records processes through {@code perf_event_open}.
 *
 * <p>{@link dev.footfall.internal.capture.Sampler} turns a user's options into a {@link
 * dev.footfall.internal.capture.Recorder}. Other jobs make their own from a {@link
 * dev.footfall.internal.capture.Target}, some {@link dev.footfall.internal.capture.SampledEvent}s
 * and {@link dev.footfall.internal.capture.RecordObserver}s.
 */
@NullMarked
package dev.footfall.internal.capture;

import org.jspecify.annotations.NullMarked;
