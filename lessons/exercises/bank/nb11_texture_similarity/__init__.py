"""Notebook 11: Gaussian derivatives, their eight directions, the texture histogram and the similarity."""

from lessons.exercises.bank.nb11_texture_similarity.derivatives import DIRECTIONAL_RESPONSES, GAUSSIAN_DERIVATIVES
from lessons.exercises.bank.nb11_texture_similarity.histograms import TEXTURE_HISTOGRAM, TEXTURE_SIMILARITY

EXERCISES = [GAUSSIAN_DERIVATIVES, DIRECTIONAL_RESPONSES, TEXTURE_HISTOGRAM, TEXTURE_SIMILARITY]
