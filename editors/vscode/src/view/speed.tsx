// Answers "Is it fast enough?", with a plot of how the time grows.

import type { JSX } from "preact";
import type { Stress } from "../documents";
import type { FitJson, GrowthJson } from "../output";
import { duration, mebibytes } from "./parts";

const [WIDTH, HEIGHT, MARGIN] = [240, 130, 16];
/** The predicted curve is drawn with this many straight lines. */
const STEPS = 100;

export function Speed({ result }: { result: Stress }): JSX.Element | null {
  const { growth, slowest, most_memory: largest, time_limit_ms: limit, rounds } = result;
  if (growth) return <Growth growth={growth} limit={limit} />;
  if (!slowest) return null;
  return (
    <div class="field">
      <p>
        On {rounds} inputs, it took at most <strong>{duration(slowest.cpu_ms)}</strong> of {duration(limit)}
        {largest && `, and ${mebibytes(largest.memory_kib)} of ${mebibytes(result.memory_limit_kib)}`}.
        {result.near_limit && " That is near a limit, and the judge's machine differs."}
      </p>
      <progress value={slowest.cpu_ms / limit} aria-label="The share of the time limit" />
      {result.inferred_input !== null && (
        <p class="dim">The inputs were only as large as the inferred format allows, so check its bounds below.</p>
      )}
    </div>
  );
}

function Growth({ growth: { variable, points, fit }, limit }: { growth: GrowthJson; limit: number }): JSX.Element {
  const largestMeasured = Math.max(...points.map((it) => it.size));
  const maxSize = Math.max(largestMeasured, fit?.predicted_size ?? 0);
  const maxTime = Math.max(1.5 * limit, ...points.map((it) => it.cpu_ms));
  const sizes = Array.from(
    { length: STEPS + 1 },
    (_, step) => largestMeasured + ((maxSize - largestMeasured) * step) / STEPS,
  );
  const x = (size: number): number => MARGIN / 2 + (size / maxSize) * (WIDTH - MARGIN);
  const y = (time: number): number => HEIGHT - MARGIN - (time / maxTime) * (HEIGHT - 2 * MARGIN);
  const measured = points.map((it) => `${duration(it.cpu_ms)} at ${it.size}`).join(", ");
  const curve =
    fit &&
    (fit.exponent === null ? `${fit.base?.toFixed(1) ?? ""}^${variable}` : `${variable}^${fit.exponent.toFixed(1)}`);
  return (
    <figure>
      <figcaption>
        It is too slow.{" "}
        {fit &&
          `Its time grows like ${curve ?? ""}, to about ${duration(fit.predicted_cpu_ms)} at ${variable} = ${fit.predicted_size.toLocaleString("en")}.`}
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`Time by ${variable}: ${measured}`}>
        <path class="axis" d={`M${x(0)} ${y(maxTime)}V${y(0)}H${x(maxSize)}`} />
        <path class="limit" d={`M${x(0)} ${y(limit)}H${x(maxSize)}`} />
        <polyline points={points.map((it) => `${x(it.size)},${y(it.cpu_ms)}`).join(" ")} />
        {fit && (
          <polyline
            class="predicted"
            points={sizes.map((size) => `${x(size)},${Math.max(y(predictedTime(fit, size)), -HEIGHT)}`).join(" ")}
          />
        )}
        {points.map((it) => (
          <circle cx={x(it.size)} cy={y(it.cpu_ms)} r={3}>
            <title>{`${duration(it.cpu_ms)} at ${it.size}`}</title>
          </circle>
        ))}
        <text x={x(0)} y={y(limit) - 4}>
          the limit, {duration(limit)}
        </text>
        <text x={x(maxSize)} y={HEIGHT - 3} text-anchor="end">
          {variable} = {maxSize.toLocaleString("en")}
        </text>
      </svg>
    </figure>
  );
}

function predictedTime({ exponent, base, predicted_size, predicted_cpu_ms }: FitJson, size: number): number {
  const share = exponent === null ? (base ?? 1) ** (size - predicted_size) : (size / predicted_size) ** exponent;
  return predicted_cpu_ms * share;
}
