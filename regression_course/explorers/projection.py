"""Project the cost surface onto the screen, with hidden surfaces removed.

The surface is convex, so a ray meets it at most twice, and meets the underside first. Drawing
the parts whose upper side faces the viewer, then anything that lies on the surface, then the
parts whose underside does, therefore gives exact occlusion. For a quadratic cost, the two kinds
of part are separated by a straight line in the plane of the coefficients.
"""

import numpy as np

from regression_utils.fitting.cost import QuadraticCost
from regression_utils.fitting.input_validation import Array

BOX_SIZE = np.array([1, 1, 0.6])  # the lengths of the intercept, slope and cost axes on screen
CURVE_TOLERANCE = 0.002  # the largest gap between an edge and the surface, in the same units


def compute_contour(cost: QuadraticCost, level: float, vertex_count: int = 65) -> Array:
    """Return the ellipse on which the cost equals `level`, as a closed polygon."""
    curvatures, directions = cost.compute_curvatures()
    semi_axes = np.sqrt(2 * (level - cost.evaluate(cost.minimizer)) / curvatures)
    angles = np.linspace(0, 2 * np.pi, vertex_count)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return cost.minimizer + (circle * semi_axes) @ directions


def clip_polygon(polygon: Array, normal: Array, offset: float) -> Array:
    """Return the part of a closed convex polygon where `point @ normal <= offset`.

    >>> square = np.array([[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]])
    >>> clip_polygon(square, np.array([1, 0]), 1).tolist()
    [[0.0, 0.0], [1.0, 0.0], [1.0, 2.0], [0.0, 2.0], [0.0, 0.0]]
    """
    distances = polygon @ normal - offset
    inside = distances <= 0
    if inside.all() or not inside.any():
        return polygon[inside]
    edges = np.flatnonzero(inside[:-1] != inside[1:])
    crossings = edges + distances[edges] / (distances[edges] - distances[edges + 1])
    indices = np.sort(np.concatenate([np.flatnonzero(inside[:-1]), crossings]))
    return _interpolate_vertices(polygon, np.append(indices, indices[0]))


def _interpolate_vertices(polygon: Array, indices: Array) -> Array:
    """Return the points at fractional vertex `indices`."""
    vertex_indices = np.arange(len(polygon))
    return np.column_stack([np.interp(indices, vertex_indices, column) for column in polygon.T])


class Camera:
    """An orthographic view of the cost surface.

    `limits` has a (low, high) row for each of intercept, slope and cost. Angles are in degrees.
    At azimuth 0 the intercept increases to the right, and at elevation 90 the view is from above.
    """

    def __init__(self, cost: QuadraticCost, limits: Array, azimuth: float, elevation: float):
        self._cost, self._limits = cost, limits
        self._scale = BOX_SIZE / np.ptp(limits, axis=1)
        angles = np.radians([azimuth, elevation])
        (sin_a, sin_e), (cos_a, cos_e) = np.sin(angles), np.cos(angles)
        right, up = [cos_a, -sin_a, 0], [sin_a * sin_e, cos_a * sin_e, cos_e]
        self._matrix = (np.array([right, up]) * self._scale).T
        self._center = limits.mean(axis=1)
        #: The direction towards the viewer, in data units.
        self.direction = np.cross(right, up) / self._scale
        # The upper side faces the viewer where the gradient along `direction` is less than the
        # ray's own slope. That is the half-plane `beta @ normal <= offset`.
        gradient_terms = self.direction[:2] @ cost.gradient_matrix
        self._normal, self._offset = gradient_terms[:2], gradient_terms[2] + self.direction[2]

    def project(self, points: Array) -> Array:
        """Convert rows of (intercept, slope, cost) to screen coordinates."""
        return (points - self._center) @ self._matrix

    def project_on_surface(self, betas: Array) -> Array:
        """Convert rows of (intercept, slope) to the screen coordinates of the surface there."""
        return self.project(np.column_stack([betas, self._cost.evaluate(betas)]))

    def project_region(self, polygon: Array, underside: bool) -> Array:
        """Return the outline of the part of `polygon` that shows its underside, or its top."""
        sign = -1 if underside else 1
        polygon = clip_polygon(polygon, sign * self._normal, sign * self._offset)
        if len(polygon) == 0:
            return polygon
        # On the surface a straight edge is a parabola, so it is divided into short segments.
        edges = np.diff(polygon, axis=0)
        curvatures = ((edges @ self._cost.gradient_matrix[:, :2]) * edges).sum(axis=1)
        counts = np.ceil(np.sqrt(curvatures / 8 * self._scale[2] / CURVE_TOLERANCE)).clip(1)
        indices = np.append(0, np.repeat(1 / counts, counts.astype(int)).cumsum())
        return self.project_on_surface(_interpolate_vertices(polygon, indices))

    def is_hidden(self, beta: Array) -> bool:
        """Return whether the surface hides its own upper side at `beta` from the viewer."""
        clearance = self._offset - beta @ self._normal
        if clearance <= 0:
            return True
        # The ray towards the viewer meets the quadratic again at 2 * clearance / curvature.
        curvature = self.direction[:2] @ self._normal
        crossing = beta + self.direction[:2] * 2 * clearance / curvature
        low, high = self._limits[:2].T
        return bool(((low <= crossing) & (crossing <= high)).all())
