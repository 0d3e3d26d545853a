! A small stand-in for hipfort, for systems that do not package it. It has the calls that the course
! teaches, with type(c_ptr) and with one-dimensional arrays of doubles.
module hipfort
  use iso_c_binding
  implicit none
  enum, bind(C)
    enumerator :: hipMemcpyHostToHost, hipMemcpyHostToDevice, hipMemcpyDeviceToHost
    enumerator :: hipMemcpyDeviceToDevice, hipMemcpyDefault
  end enum
  integer(c_int), parameter :: hipSuccess = 0

  interface hipMalloc
    integer(c_int) function malloc_bytes(ptr, sizeBytes) bind(C, name="hipMalloc")
      import
      type(c_ptr) :: ptr
      integer(c_size_t), value :: sizeBytes
    end function
    module procedure malloc_elements, malloc_like
  end interface

  interface hipMemcpy
    integer(c_int) function copy_bytes(dst, src, sizeBytes, myKind) bind(C, name="hipMemcpy")
      import
      type(c_ptr), value :: dst, src
      integer(c_size_t), value :: sizeBytes
      integer(c_int), value :: myKind
    end function
    module procedure copy_elements, copy_all
  end interface

  interface hipFree
    integer(c_int) function free_pointer(ptr) bind(C, name="hipFree")
      import
      type(c_ptr), value :: ptr
    end function
    module procedure free_array
  end interface

  interface
    integer(c_int) function hipMemset(dst, myValue, sizeBytes) bind(C, name="hipMemset")
      import
      type(c_ptr), value :: dst
      integer(c_int), value :: myValue
      integer(c_size_t), value :: sizeBytes
    end function
    integer(c_int) function hipDeviceSynchronize() bind(C, name="hipDeviceSynchronize")
      import
    end function
    integer(c_int) function hipGetLastError() bind(C, name="hipGetLastError")
      import
    end function
  end interface

  private :: malloc_bytes, malloc_elements, malloc_like, copy_bytes, copy_elements, copy_all
  private :: free_pointer, free_array
contains
  integer(c_int) function malloc_elements(ptr, length) result(status)
    real(c_double), pointer, intent(inout) :: ptr(:)
    integer(c_int), intent(in) :: length
    type(c_ptr) :: address
    status = malloc_bytes(address, 8_c_size_t * length)
    call c_f_pointer(address, ptr, [length])
  end function

  integer(c_int) function malloc_like(ptr, source, mold) result(status)
    real(c_double), pointer, intent(inout) :: ptr(:)
    real(c_double), target, intent(in), optional :: source(:), mold(:)
    if (present(mold)) then
      status = malloc_elements(ptr, size(mold))
    else
      status = malloc_elements(ptr, size(source))
      if (status == hipSuccess) status = copy_all(ptr, source, hipMemcpyHostToDevice)
    end if
  end function

  integer(c_int) function copy_elements(dst, src, length, myKind) result(status)
    real(c_double), target :: dst(:), src(:)
    integer(c_int), intent(in) :: length, myKind
    status = copy_bytes(c_loc(dst), c_loc(src), 8_c_size_t * length, myKind)
  end function

  integer(c_int) function copy_all(dst, src, myKind) result(status)
    real(c_double), target :: dst(:), src(:)
    integer(c_int), intent(in) :: myKind
    status = copy_elements(dst, src, size(dst), myKind)
  end function

  integer(c_int) function free_array(ptr) result(status)
    real(c_double), pointer, intent(inout) :: ptr(:)
    status = free_pointer(c_loc(ptr))
    ptr => null()
  end function
end module

module hipfort_check
  implicit none
contains
  subroutine hipCheck(status)
    integer, intent(in) :: status
    if (status == 0) return
    write (*, "(a, i0)") "A HIP call failed with the error ", status
    error stop
  end subroutine
end module
