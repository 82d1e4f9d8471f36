% Saves transforms of fixed data in the first file named, and compares them with any second.
rand("seed", 1);
results = {};
for type = {"double", "single"}
  fftw("planner", "estimate");
  for shape = {[100, 1], [17, 24], [6, 5, 8], [300, 257]}
    x = rand(shape{1}, type{1});
    for z = {x, complex(x, rand(shape{1}, type{1}))}
      for transform = {@fft, @(z) fft(z, 7, 2), @ifft, @fft2, @ifft2, @fftn, @ifftn}
        results{end + 1} = transform{1}(z{1});
      end
    end
  end
  % Octave 7 measures on its own data when in place, and on too short an array for real matrices.
  fftw("planner", "measure");
  results{end + 1} = fft(rand(90, 1, type{1}));
  results{end + 1} = fft2(complex(rand(12, 20, type{1}), 1));
end

files = argv();
save("-binary", files{1}, "results");
if numel(files) > 1
  expected = load(files{2}).results;
  for i = 1:numel(expected)
    [actual, wanted] = deal(results{i}(:), expected{i}(:));
    assert(norm(actual - wanted) <= 40 * eps(class(wanted)) * norm(wanted));
  end
  printf("%d agree\n", numel(expected));
end
disp(version("-fftw"));
