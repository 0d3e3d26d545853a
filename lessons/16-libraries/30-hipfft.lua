local function draw_filter(values)
  local sizes, lines, bins = { [1] = 2, [4] = 1, [13] = 0.9 }, {}, ""
  for row = 1, 9 do
    local cells = {}
    for j = 0, 63 do
      local sample = 0
      for k, size in pairs(sizes) do
        sample = sample + (k <= values.highest and size * math.sin(2 * math.pi * k * j / 64) or 0)
      end
      cells[j + 1] = math.floor(5.5 - sample) == row and "█" or row == 5 and "·" or " "
    end
    lines[row] = table.concat(cells)
  end
  for k = 0, 32 do
    bins = bins .. (not sizes[k] and "·" or k <= values.highest and "█" or "░")
  end
  lines[10], lines[11] = "", "bins 0 to 32  " .. bins .. "   █ kept  ░ cleared"
  return lines
end

return lesson {
  title = "Frequencies with hipFFT",
  page [[
    Any signal of `n` samples is a sum of waves. The wave of **frequency** `k` goes up
    and down `k` times over the signal, and frequency 0 is a constant. The **Fourier
    transform** finds how much there is of each. Its result has one complex number,
    or **bin**, for each frequency, which gives that wave's size and shift.

    Done directly, that takes `n * n` steps. The **FFT** takes about `n log n`, and
    turns many hard jobs into a product, element by element:

    ```text
    n floats ── R2C ──► n / 2 + 1 bins ── your kernel ──► bins ── C2R ──► n
                        0 1 2 ... n / 2   scales each                 floats
    ```

    R2C is "real to complex". It stores only `n / 2 + 1` bins, with the division
    rounded down, since for real samples the others are mirror images of these.
    A bin is a `hipfftComplex`, with the floats `.x` and `.y`.
  ]],
  figure {
    caption = "A signal of 64 samples holds three waves. Lower `highest`, and the bins above it are cleared.",
    knobs = { { "highest", 14, from = 0, to = 16 } },
    draw = draw_filter,
  },
  page [[
    **hipFFT** first makes a **plan** for one length and kind of transform. That is
    slow, and may compile kernels. Running the plan is quick.

    ```cpp
    #include <hipfft/hipfft.h>                     // link with -lhipfft

    hipfftHandle forward, back;
    hipfftPlan1d(&forward, n, HIPFFT_R2C, batch);
    hipfftPlan1d(&back, n, HIPFFT_C2R, batch);     // n again, not the bins
    hipfftExecR2C(forward, d_samples, d_bins);     // device pointers
    hipfftExecC2R(back, d_bins, d_samples);        // may overwrite d_bins
    hipfftDestroy(forward);
    hipfftDestroy(back);
    ```

    Each call returns a `hipfftResult`, which should be `HIPFFT_SUCCESS`. The work goes
    into the null stream, in order with your own launches.

    One call transforms a **batch** of signals that lie one after another. They are
    `n` floats apart in `d_samples`, and `n / 2 + 1` bins apart in `d_bins`.

    Neither direction divides by anything. So going there and back **multiplies the
    signal by `n`**, and it is up to you to undo that.
  ]],
  question(function(random)
    local n, batch = 100 * random:int(1, 9), random:int(3, 9)
    return {
      ask = ("How many `hipfftComplex` does R2C write for a batch of %d signals of %d floats?"):format(batch, n),
      answer = batch * (n // 2 + 1),
      wrong = {
        [batch * n] = "The mirror images are not stored.",
        [batch * n // 2] = "Both bin 0 and bin `n / 2` are there.",
        [batch * n // 2 + 1] = "Each signal has its own extra bin.",
      },
      explanation = ("Each signal has %d bins."):format(n // 2 + 1),
    }
  end),
  exercise {
    id = "low_pass",
    title = "Take out the hiss",
    task = [[
      `signals` holds `count` signals of `length` samples, and `length` may be odd.
      In each, keep the frequencies from 0 to `highest` as they are, and remove the rest.

      Let hipFFT transform all the signals as one batch, there and back. Making plans
      takes some seconds in every check.
    ]],
    entry = "void low_pass(float *signals, int count, int length, int highest)",
    needs = { { header = "hipfft/hipfft.h", library = "hipfft", install = "the package libhipfft-dev" } },
    amd_only = true,
    sizes = { { 3, 15 }, large { 101, 64 } },
    tolerance = 1e-4,
    case = function(size, random)
      local count, length = size[1], size[2]
      local highest = random:int(length // 6, length // 3)
      local signals, smooth = array("float", count * length), array("double", count * length)
      for s = 0, count - 1 do
        local sizes, shifts = random:doubles(length // 2 + 1, 0.2, 1), random:doubles(length // 2 + 1, -3, 3)
        for j = 0, length - 1 do
          local sum = 0
          for k = 0, length // 2 do
            sum = sum + sizes[k] * math.cos(2 * math.pi * k * j / length + shifts[k])
            if k == highest then
              smooth[s * length + j] = sum
            end
          end
          signals[s * length + j] = sum
        end
      end
      return { signals = matrix(signals, length), count = count, length = length, highest = highest },
        { signals = matrix(smooth, length) }
    end,
    rules = {
      rule {
        "The library's kernels must do both transforms.",
        check = function(run, input)
          local read = 0
          for _, launch in ipairs(run.launches) do
            read = read + (launch.library and launch.counts.load_bytes or 0)
          end
          return read >= 1.5 * 4 * #input.signals, "They did not go through the data twice."
        end,
      },
      budget {
        "Launches, with the library's",
        measure = function(run) return #run.launches, run.launches[#run.launches] end,
        at_most = 40,
        advice = "Give the plans a batch of `count`, and filter all the bins in one launch.",
      },
      checks_calls(),
    },
    hints = {
      "How many bins has one signal? So which frequency is element `i` of the whole batch's bins?",
      "You need two buffers and two plans. Between the transforms, launch a kernel with a thread for each bin.",
      "With `bins = length / 2 + 1`, multiply `.x` and `.y` by `1.0f / length` if `i % bins <= highest`, and "
        .. "otherwise by 0.",
    },
    explanation = [[
      Among the bins, filtering is one multiplication each. The division by `length`
      went into the same factor, so it cost no pass of its own. The batch gave the GPU
      all the signals at once, where one short signal would leave it nearly idle.
    ]],
    right = { "complex_in_place" },
    wrong = {
      not_scaled = {
        "wrong-result", edit { "1.0f / length", "1.0f" },
        ask = "Divide one of your values by the expected one. Where have you seen that number?",
      },
      summed_directly = {
        "rule",
        ask = "How many samples does your kernel read for each one that it writes? What would a transform need?",
      },
    },
  },
  page [[
    In a real program, make the plans once and keep them. Lengths whose prime factors
    are small, such as 1000 or 1024, are the fastest. `hipfftPlan2d` and `hipfftPlan3d`
    serve images and volumes, and `D2Z` and `Z2D` are the kinds for doubles.
  ]],
  glossary = {
    FFT = "The fast Fourier transform, which splits a signal into its frequencies in about n log n steps.",
    plan = "hipFFT's preparation for transforms of one size and kind. It is made once and run many times.",
  },
  reference = {
    { "hipfftPlan1d(&plan, n, HIPFFT_R2C, batch)", "Plans transforms of `n` floats into `n / 2 + 1` bins each." },
    { "hipfftExecC2R(plan, bins, samples)", "Transforms back. The result is `n` times too large." },
  },
}
